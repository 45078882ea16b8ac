package report_test

import (
	"io"
	"testing"

	"example.com/fluke/internal/report"
	"example.com/fluke/internal/report/chart"
	"example.com/fluke/internal/report/export"
)

func BenchmarkFormats(b *testing.B) {
	for _, src := range []string{"700d6", "d1000000"} {
		a := run(b, src, 0)
		for name, write := range map[string]format{
			"text": textFormat(report.Options{}), "all": textFormat(report.Options{All: true}), "json": export.JSON, "csv": export.CSV, "svg": svgFormat(chart.Options{}),
		} {
			b.Run(src+"/"+name, func(b *testing.B) {
				for b.Loop() {
					if err := write(io.Discard, a); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
