package digest

import (
	"slices"
	"testing"

	"example.com/fluke/internal/lab/advice"
)

func TestOtherNamesShareMapsWhereTheyAgree(t *testing.T) {
	column := func(name string, ranks int32) *Column {
		value := func(rank int32) advice.Value { return advice.Value{Items: []any{int64(rank)}} }
		return &Column{Name: name, Numbers: true, Ranks: ranks, Value: value}
	}
	total, up, cards := column("total", 8), column("up", 6), column("cards", 9)
	table := &Table{Columns: []*Column{total, up, cards}, Best: column("move", 3)}
	best := func(total, up, cards int32) int32 {
		if cards < 2 && total == 0 {
			return 2
		}
		return min(1, total/(up+1))
	}
	for i := range int32(8 * 6 * 9) {
		total.Cells, up.Cells, cards.Cells = append(total.Cells, i%8), append(up.Cells, i/8%6), append(cards.Cells, i/48)
		table.Best.Cells, table.Visits = append(table.Best.Cells, best(i%8, i/8%6, i/48)), append(table.Visits, 1)
	}
	var choice advice.Choice
	table.Fill(&choice)
	var cases []string
	for i, m := range choice.Maps {
		cases = append(cases, m.When)
		for y, line := range m.Cells {
			for x, option := range line {
				if want := best(int32(x), int32(y), int32(2*i)); option != int(want) {
					t.Errorf("%s, %s %d, %s %d: got %d, want %d", m.When, m.X.Name, x, m.Y.Name, y, option, want)
				}
			}
		}
	}
	if want := []string{"cards 0..1", "cards 2..8"}; !slices.Equal(cases, want) {
		t.Errorf("got maps for %q, want %q", cases, want)
	}
}
