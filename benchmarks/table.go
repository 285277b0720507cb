package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
)

// A table is one part's figures, printed once they are all in.
type table struct {
	writer *tabwriter.Writer
}

func (b *bench) table(title string, headings ...string) table {
	fmt.Fprintf(b.out, "\n%s\n\n", title)
	t := table{tabwriter.NewWriter(b.out, 0, 0, 3, ' ', 0)}
	t.row(headings...)
	return t
}

func (t table) row(cells ...string) { fmt.Fprintln(t.writer, strings.Join(cells, "\t")) }

func (t table) print() error { return t.writer.Flush() }

// atLeast and under give a figure, its target and the verdict, and keep the score.
func (b *bench) atLeast(value, target float64, format func(float64) string) string {
	return b.verdict(format(value)+" (≥ "+format(target), value >= target)
}

func (b *bench) under(value, target float64, format func(float64) string) string {
	return b.verdict(format(value)+" (< "+format(target), value < target)
}

func (b *bench) verdict(figure string, met bool) string {
	if met {
		b.met++
		return figure + " met)"
	}
	b.missed++
	return figure + " MISSED)"
}

// digits rounds to three significant digits, without an exponent.
func digits(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func times(x float64) string { return digits(x) + "×" }

func count(x float64) string {
	if x < million {
		return digits(x/1000) + "k"
	}
	return digits(x/million) + "M"
}

func megabytes(bytes float64) string { return digits(bytes/million) + " MB" }

func duration(seconds float64) string {
	if seconds < 1 {
		return digits(seconds*1000) + " ms"
	}
	return digits(seconds) + " s"
}

func geometricMean(xs []float64) float64 {
	sum := 0.0
	for _, x := range xs {
		sum += math.Log(x)
	}
	return math.Exp(sum / float64(len(xs)))
}
