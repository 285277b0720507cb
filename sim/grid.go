package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tableodds/tableodds/rules"
)

// maxOutcomeLayers is the most values of a number that a grid shows one by one.
const maxOutcomeLayers = 100

// Grid lays a sweep out as an odds chart. Its axes are the swept settings, then the
// variant and the rule if there are several; its layers are the run's figures, or
// with none, every outcome.
func (r *Results) Grid() (*Grid, error) { return newGrid(r.Header, r.Results, maxOutcomeLayers) }

// Grid lays a curve out as an odds chart with one axis. A number is shown by its mean.
func (c *Curve) Grid() (*Grid, error) {
	var h Header
	for _, r := range c.Results {
		h.Method, h.Trials = r.Method, r.Trials
	}
	g, err := newGrid(h, c.Results, 0)
	if err == nil {
		g.Warnings = nil
	}
	return g, err
}

// A placing is an axis, and where each result lies along it.
type placing struct {
	Axis
	places []int
}

func newPlacing(name string, results []*Result, valueOf func(*Result) rules.Value) placing {
	p := placing{Axis: Axis{Name: name}}
	seen, numeric := map[string]int{}, true
	for _, r := range results {
		value := valueOf(r)
		text := value.String()
		if value.Kind == rules.Label {
			text = value.Text
		}
		if _, ok := seen[text]; !ok {
			seen[text] = len(p.Values)
			p.Values, p.Numbers = append(p.Values, text), append(p.Numbers, value.Number)
			numeric = numeric && value.Kind == rules.Number
		}
		p.places = append(p.places, seen[text])
	}
	if !numeric {
		p.Numbers = nil
	}
	return p
}

func (s Settings) named(name string) int {
	return slices.IndexFunc(s, func(setting Setting) bool { return setting.Name == name })
}

func findAxes(results []*Result) ([]placing, error) {
	var axes []placing
	for _, r := range results {
		for _, swept := range r.Swept {
			if slices.ContainsFunc(axes, func(p placing) bool { return p.Name == swept.Name }) {
				continue
			}
			if i := slices.IndexFunc(results, func(r *Result) bool { return r.Swept.named(swept.Name) < 0 }); i >= 0 {
				return nil, usagef("%s has no setting `%s` to chart; name the one rule that you want, as in %s", results[i].Rule, swept.Name, r.Rule)
			}
			axes = append(axes, newPlacing(swept.Name, results, func(r *Result) rules.Value { return r.Swept[r.Swept.named(swept.Name)].Value }))
		}
	}
	variants := newPlacing("variant", results, func(r *Result) rules.Value { return rules.Value{Kind: rules.Label, Text: r.Variant} })
	targets := newPlacing("rule", results, func(r *Result) rules.Value { return rules.Value{Kind: rules.Label, Text: r.Rule} })
	for _, p := range []placing{variants, targets} {
		if len(p.Values) > 1 {
			axes = append(axes, p)
		}
	}
	if len(axes) > 2 {
		axes = slices.DeleteFunc(axes, func(p placing) bool { return len(p.Values) == 1 })
	}
	if len(axes) > 2 {
		var names []string
		for _, p := range axes {
			names = append(names, p.Name)
		}
		return nil, usagef("a chart has one or two axes, and this one would have %d: %s; fix one of them, with --set, --variant or file.odds:rule", len(axes), inWords(names))
	}
	if len(axes) == 0 {
		axes = append(axes, variants)
	}
	return axes, nil
}

func newGrid(h Header, results []*Result, mostOutcomes int) (*Grid, error) {
	const mostCells = 5_000_000 // over all layers: a few hundred megabytes
	results, warnings := fitting(results)
	if len(results) == 0 {
		return nil, usagef("there are no results to chart")
	}
	axes, err := findAxes(results)
	if err != nil {
		return nil, err
	}
	g := &Grid{Header: h, Subject: results[0].Subject, Rows: axes[0].Axis}
	g.Format, g.Warnings = formatGrid, slices.Concat(h.Warnings, warnings)
	g.Settings = slices.DeleteFunc(slices.Clone(g.Settings), func(s Setting) bool { return g.Swept.named(s.Name) >= 0 })
	g.Assumptions = nil
	for _, r := range results {
		for _, a := range r.Assumptions {
			if r.Swept.named(a.Name) < 0 && !slices.ContainsFunc(g.Assumptions, func(b Assumption) bool { return a.Name == b.Name }) {
				g.Assumptions = append(g.Assumptions, a)
			}
		}
	}
	g.Swept = nil
	columns := placing{Axis{Values: []string{""}}, make([]int, len(results))}
	if len(axes) == 2 {
		columns, g.Columns = axes[1], &axes[1].Axis
	}

	aspects := figureAspects(results[0])
	if len(aspects) == 0 {
		aspects = g.outcomeAspects(results, mostOutcomes)
	}
	if len(aspects)*len(g.Rows.Values)*len(columns.Values) > mostCells {
		return nil, usagef("this chart would hold too many numbers: the limit is 5,000,000; choose some with --figure")
	}
	g.Warnings = append(g.Warnings, caseWarnings(results, Labels(results), func(_ *Result, mean string) bool {
		return slices.ContainsFunc(aspects, func(a aspect) bool { return a.figure == mean })
	})...)
	z := deviate(h.Confidence)
	for _, a := range aspects {
		layer := Layer{Figure: a.figure, Name: a.name, Measure: a.measure, Probability: a.probability}
		for range g.Rows.Values {
			layer.Cells = append(layer.Cells, slices.Repeat([]Estimate{{Undefined: true}}, len(columns.Values)))
		}
		for i, r := range results {
			layer.Cells[axes[0].places[i]][columns.places[i]] = a.read(r, z).Estimate
		}
		g.Layers = append(g.Layers, layer)
	}
	return g, nil
}

func (g *Grid) outcomeAspects(results []*Result, mostOutcomes int) (aspects []aspect) {
	measures := unitedMeasures(results)
	for _, m := range measures {
		switch {
		case m.Kind == Flag:
			m.values = []Value{{Kind: Flag, Number: 1}}
		case m.Kind == Number && len(m.values) > mostOutcomes:
			aspects = append(aspects, shapeAspect(m.Name, statisticMean))
			g.Warnings = append(g.Warnings, fmt.Sprintf("%s has %s, too many to chart one by one, so its mean is shown; --figure chooses others.",
				m.Name, plural(int64(len(m.values)), "value")))
			continue
		}
		for _, value := range m.values {
			a := outcomeAspect(m.Name, value)
			if len(measures) == 1 && m.Kind != Flag {
				a.name = value.String()
			}
			aspects = append(aspects, a)
		}
	}
	return aspects
}

// A unitedMeasure is a measure with the values that it has in any of several results.
type unitedMeasure struct {
	measureKey
	values []Value
	seen   map[Value]bool
}

type measureKey struct {
	Name string
	Kind Kind
}

func unitedMeasures(results []*Result) (united []*unitedMeasure) {
	byKey := map[measureKey]*unitedMeasure{}
	for _, r := range results {
		for _, m := range r.Measures {
			key := measureKey{m.Name, m.Kind}
			if byKey[key] == nil {
				byKey[key] = &unitedMeasure{measureKey: key, seen: map[Value]bool{}}
				united = append(united, byKey[key])
			}
			for _, o := range m.Outcomes {
				if u := byKey[key]; !u.seen[o.Value] {
					u.seen[o.Value], u.values = true, append(u.values, o.Value)
				}
			}
		}
	}
	for _, u := range united { // labels are all 0, and keep their order
		slices.SortStableFunc(u.values, func(a, b Value) int { return cmp.Compare(a.Number, b.Number) })
	}
	return united
}
