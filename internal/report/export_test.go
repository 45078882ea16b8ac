package report

import "example.com/fluke/internal/lab/answer"

func TableAxis(r *answer.Result) Axis { return tableAxis([]Series{newSeries(r, "")}) }
