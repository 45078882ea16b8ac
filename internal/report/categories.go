package report

import (
	"math/big"
	"slices"

	"example.com/fluke/internal/lab/answer"
)

// An outcome is one category of a result, or all those that are left out.
type outcome struct {
	name   string
	chance answer.Fraction
	exact  answer.Fraction // if the result was compared
	rest   bool            // it gets no bar, which would dwarf the others
}

func (o outcome) length() float64 {
	if o.rest {
		return 0
	}
	return o.chance.Float64()
}

// mostCategories may be listed in full, as the 52 cards are. Of more, only the likeliest are.
const mostCategories = 2 * screenLines

// outcomesOf lists the categories of r in order. If they are too many and not all are
// wanted, it lists the likeliest and then the rest as one.
func outcomesOf(r *answer.Result, all bool) []outcome {
	places := make([]int, len(r.Categories))
	for i := range places {
		places[i] = i
	}
	cut := !all && len(places) > mostCategories
	if cut {
		slices.SortStableFunc(places, func(i, k int) int { return r.Chance(k).Num.Cmp(r.Chance(i).Num) })
		places = places[:screenLines-1]
	}
	truth := truthOf(r)
	outcomes := each(places, func(i int) outcome {
		return outcome{categoryName(r, r.Categories[i]), r.Chance(i), truth.ChanceOf(r.Categories[i]), false}
	})
	if !cut {
		return outcomes
	}
	rest := outcome{
		name:   counted(uint64(len(r.Categories)-len(places)), "other"),
		rest:   true,
		chance: sum(each(outcomes, func(o outcome) answer.Fraction { return o.chance })).Rest(),
		exact:  sum(each(outcomes, func(o outcome) answer.Fraction { return o.exact })).Rest(),
	}
	return append(outcomes, rest)
}

// sum adds chances of one result, which share a denominator.
func sum(chances []answer.Fraction) answer.Fraction {
	total := new(big.Int)
	for _, chance := range chances {
		total.Add(total, chance.Num)
	}
	return answer.Fraction{Num: total, Den: chances[0].Den}
}

// fewCategories returns the categories of some rows of a question, if they are few enough to be
// the columns of one table or the curves of one chart. Pairs keep a grid for each row instead.
func fewCategories(rows []*answer.Result) (all []answer.Category, few bool) {
	if slices.ContainsFunc(rows, func(r *answer.Result) bool { return len(r.Categories) > maxSeries }) {
		return nil, false
	}
	all = answer.Union(rows...)
	return all, len(all) <= maxSeries && (!isPair(rows[0]) || len(rows) > maxAbreast)
}

func isPair(r *answer.Result) bool { return len(r.Spelling.Parts) == 2 }

// bands cuts the values that one part of r's combinations takes into the lines or columns of
// a grid, and returns the line of each value. Numbers beyond the limit share lines of a round width.
func bands(r *answer.Result, part, limit int) (scale gridAxis, place map[int64]int) {
	values := each(r.Categories, func(c answer.Category) int64 { return c[part] })
	slices.Sort(values)
	values = slices.Compact(values)
	items := each(values, func(v int64) answer.Item { return r.Spelling.Item(part, v) })

	scale, place = newGridAxis(partName(r.Spelling.Parts[part]), items), map[int64]int{}
	if !scale.numeric() || len(values) <= limit {
		for i, v := range values {
			place[v] = i
		}
		return scale, place
	}
	low, high := values[0], values[len(values)-1]
	ranges := fullAxis([]series{{Result: &answer.Result{Values: values, Kind: items[0].Kind, Width: 1, Method: answer.Exact}, low: low, high: high}}).fit(limit)
	scale.labels, scale.numbers = nil, nil
	for b := range ranges.bins() {
		for ; len(values) > 0 && values[0] <= b.high; values = values[1:] {
			place[values[0]] = len(scale.labels)
		}
		scale.labels, scale.numbers = append(scale.labels, ranges.name(b)), append(scale.numbers, b.low)
	}
	return scale, place
}
