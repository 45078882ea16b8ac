package export

import (
	"cmp"
	"context"
	"io"
	"strconv"

	"example.com/fluke/internal/lab"
	"example.com/fluke/internal/lab/answer"
	"example.com/fluke/internal/printable"
	"example.com/fluke/internal/report/show"
)

// TrialsCSV rolls the program, and writes a line for each trial as it goes. Each question has
// a column, as has each part of a combination. Those below a `given` that failed are empty.
func TrialsCSV(ctx context.Context, w io.Writer, program *lab.Program, o lab.Options) error {
	out, questions, seed := newCSVWriter(w), program.Questions(), strconv.FormatUint(o.Seed, 10)
	header := trialsHeader(program.Axes(), questions)
	fields := make([]string, 0, len(header))
	for record, err := range program.Records(ctx, o) {
		if err == nil && len(fields) == 0 {
			err = out.Write(header)
		}
		if err != nil {
			out.Flush()
			return cmp.Or(out.Error(), err)
		}
		fields = append(append(fields[:0], strconv.FormatUint(record.Number, 10)), csvRow(record.Row)...)
		for q, items := range record.Answers {
			if items == nil {
				fields = append(fields, make([]string, max(1, len(questions[q].Parts)))...)
				continue
			}
			if questions[q].Form != answer.Combinations {
				fields = append(fields, csvItems(questions[q].Form, items))
				continue
			}
			for _, item := range items {
				fields = append(fields, csvItem(item.Plain()))
			}
		}
		for len(fields) < len(header)-1 {
			fields = append(fields, "")
		}
		if err := out.Write(append(fields, seed)); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// trialsHeader numbers a heading that is taken, so that every column can be found by name.
func trialsHeader(axes []answer.Axis, questions []lab.Question) []string {
	header, taken := []string{"trial"}, map[string]bool{"trial": true, "seed": true}
	add := func(name string) {
		heading := name
		for n := 2; taken[heading]; n++ {
			heading = name + " (" + strconv.Itoa(n) + ")"
		}
		header, taken[heading] = append(header, inert(heading)), true
	}
	for _, axis := range axes {
		add(axis.Name)
	}
	for _, q := range questions {
		if q.Form != answer.Combinations {
			add(printable.Line(q.Label))
		}
		for _, part := range q.Parts {
			add(printable.Line(part))
		}
	}
	return append(header, "seed")
}

// TrialsJSON rolls the program, and writes each trial as it goes, as one JSON object on a line of its own.
func TrialsJSON(ctx context.Context, w io.Writer, program *lab.Program, o lab.Options) error {
	j, questions, seed := newJSONWriter(w), program.Questions(), `"`+strconv.FormatUint(o.Seed, 10)+`"`
	labels := show.Each(questions, func(q lab.Question) string { return `{"label": ` + quote(q.Label) })
	for record, err := range program.Records(ctx, o) {
		if err = cmp.Or(err, j.failure()); err != nil {
			return cmp.Or(j.Flush(), err)
		}
		j.raw(`{"trial": ` + strconv.FormatUint(record.Number, 10))
		j.row(record.Row)
		j.field("results", "[")
		for q, question := range questions {
			if q > 0 {
				j.raw(", ")
			}
			if j.raw(labels[q] + ", "); q < len(record.Answers) && record.Answers[q] != nil {
				j.value(question.Form, record.Answers[q])
			} else {
				j.raw(`"value": null`)
			}
			j.raw("}")
		}
		j.raw("]")
		j.field("seed", seed)
		j.raw("}\n")
	}
	return j.Flush()
}
