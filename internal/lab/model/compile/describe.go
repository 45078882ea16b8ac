package compile

import (
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.com/fluke/internal/lab/model/run"
)

// Describe returns a situation as a reader should see it, such as "square = 97". It is empty if no name is live.
func (p *Program) Describe(point *Point, f run.Frame, pools *run.Pools) string {
	const mostEntries = 20
	var names []string
	for _, v := range point.Live {
		value, relation := f[v.Index], " = "
		switch limits := p.Cap(v); {
		case v.Hidden || p.renamed[v]:
		case v.Pool:
			var entries []string
			for i, entry := range pools.Entries(value) {
				if i == mostEntries {
					entries = append(entries, "…")
					break
				}
				entries = append(entries, p.Plan.Words.Show(v.Kind, entry))
			}
			names = append(names, v.Name+" = ["+strings.Join(entries, ", ")+"]")
		default:
			switch value {
			case limits.Max:
				relation = " >= "
			case limits.Min:
				relation = " <= "
			}
			names = append(names, v.Name+relation+p.Plan.Words.Show(v.Kind, value))
		}
	}
	return english.WordSeries(names, "and")
}
