package sim

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// commas writes 1,000,000.
func commas(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return commas(n) + " " + noun
}

// significant writes x to so many significant digits, with an exponent only if it is tiny or huge.
func significant(x float64, digits int) string {
	short := strconv.FormatFloat(x, 'g', digits, 64)
	if size := math.Abs(x); size < 1e-6 || size >= 1e15 {
		return short
	}
	x, _ = strconv.ParseFloat(short, 64) // it was just written
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// percent never rounds up to 100% a chance that is short of it.
func percent(p float64) string {
	digits := 3
	for p < 1 && digits < 12 && significant(100*p, digits) == "100" {
		digits++
	}
	return significant(100*p, digits) + "%"
}

// inWords writes "a, b and c", or the first few and how many more.
func inWords(items []string) string {
	const most = 12
	if len(items) > most {
		items = append(slices.Clone(items[:most-1]), commas(int64(len(items)-most+1))+" more")
	}
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

func quoteLabel(label string) string { return `"` + strings.ReplaceAll(label, `"`, `""`) + `"` }

// outcomeFigure writes the figure for the chance of an outcome.
func outcomeFigure(measure string, v Value) string {
	switch {
	case v.Kind == Label:
		return "P(" + measure + " == " + quoteLabel(v.Label) + ")"
	case v.Kind == Number:
		return "P(" + measure + " == " + v.String() + ")"
	case v.Number == 0:
		return "P(not " + measure + ")"
	}
	return "P(" + measure + ")"
}

// Labels gives each result the shortest name that tells it from the others: "reckless", "risk=2".
func Labels(results []*Result) []string {
	varies := func(part func(*Result) string) bool {
		return slices.ContainsFunc(results, func(r *Result) bool { return part(r) != part(results[0]) })
	}
	rule := func(r *Result) string { return r.Rule }
	variant := func(r *Result) string { return r.Variant }
	switch {
	case slices.ContainsFunc(results, func(r *Result) bool { return r.Name == "" || r.File == "" || r.File == r.Rule }):
	case !varies(func(r *Result) string { return r.File }):
		rule = func(r *Result) string { return r.Name }
	case !varies(func(r *Result) string { return r.Name }):
		rule = func(r *Result) string { return r.File }
	}
	parts := slices.DeleteFunc([]func(*Result) string{
		rule, variant,
		func(r *Result) string { return r.Set.String() },
		func(r *Result) string { return r.Swept.String() },
	}, func(part func(*Result) string) bool { return !varies(part) })

	labels := make([]string, len(results))
	for i, r := range results {
		var words []string
		for _, part := range parts {
			if word := part(r); word != "" {
				words = append(words, word)
			}
		}
		if labels[i] = strings.Join(words, ", "); labels[i] == "" {
			labels[i] = r.Label()
		}
	}
	return labels
}
