package reports

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/tableodds/tableodds/reports/internal/chart"
	"github.com/tableodds/tableodds/sim"
)

const (
	mostSideBySide = 4  // cases as grouped bars
	fewNumbers     = 5  // values of a number, which then fit a stacked bar without hatching
	mostFlagRows   = 30 // bars of flags, past which a heat map is easier to scan
	mostParts      = 10 // of a stacked bar, unless stacking was asked for
	mostAskedParts = 30 // as many as have a fill of their own
)

var chanceAxis = chart.Axis{Label: "Chance", Percent: true}

// outcome is the chance of a measure's ith outcome.
func (l lineup) outcome(r *sim.Result, m *sim.Measure, i int) quantity {
	return chanceOf(l.header, r, m, m.Outcomes[i:i+1])
}

// flag is the chance that a flag is true.
func (l lineup) flag(r *sim.Result, m *sim.Measure) quantity {
	if m == nil || m.Kind != sim.Flag || len(m.Outcomes) == 0 {
		return absent
	}
	return l.outcome(r, m, len(m.Outcomes)-1)
}

// measure chooses the chart that suits one measure.
func (l lineup) measure(m *sim.Measure, plot Plot) chart.Chart {
	if m.Kind == sim.Number && (plot == AtLeast || plot == AtMost) {
		return l.cumulative(m.Name, plot)
	}
	values := l.values(m.Name)
	switch {
	case plot == Stacked && len(values) <= mostAskedParts:
		return l.stacked(m.Name, values)
	case m.Kind == sim.Number && len(l.cases) > 1 && l.constant(m.Name):
		return l.constants(m.Name)
	case m.Kind == sim.Number && len(l.cases) > mostSideBySide && len(values) <= fewNumbers:
		return l.stacked(m.Name, values)
	case m.Kind == sim.Number && !scattered(values):
		return l.histogram(m.Name)
	case len(l.cases) <= mostSideBySide && len(l.cases)*len(values) <= 48 || len(l.cases) == 1:
		return l.bars(m.Name, values)
	case len(values) <= mostParts:
		return l.stacked(m.Name, values)
	}
	return l.matrix(m.Name, values)
}

// values lists every value that a measure has in any case: labels as the rules list them, numbers ascending.
func (l lineup) values(measure string) []sim.Value {
	var values []sim.Value
	seen, numbers := map[sim.Value]bool{}, true
	for _, r := range l.cases {
		if m := r.Measure(measure); m != nil {
			numbers = numbers && m.Kind == sim.Number
			for _, o := range m.Outcomes {
				if !seen[o.Value] {
					seen[o.Value], values = true, append(values, o.Value)
				}
			}
		}
	}
	if numbers {
		slices.SortFunc(values, func(a, b sim.Value) int { return cmp.Compare(a.Number, b.Number) })
	}
	return values
}

// scattered reports whether a few numbers lie so far apart, or so far from zero, that an axis would hide
// them: the prizes 0, 10 and 1,000,000. They are then drawn like labels.
func scattered(values []sim.Value) bool {
	if len(values) == 0 || len(values) > 24 {
		return false
	}
	low, high := float64(values[0].Number), float64(values[len(values)-1].Number)
	return high-low > 12*float64(len(values)) || max(math.Abs(low), math.Abs(high)) > 1e9
}

// constant reports whether each case gave a number only one value, as it does a price.
func (l lineup) constant(measure string) bool {
	return !slices.ContainsFunc(l.cases, func(r *sim.Result) bool {
		m := r.Measure(measure)
		return m == nil || m.Kind != sim.Number || len(m.Outcomes) != 1 || !resolved(r)
	})
}

func (l lineup) constants(measure string) chart.Chart {
	c := chart.Bars{Heading: l.heading(measure), Axis: chart.Axis{Label: measure + " (it never varied)"}}
	for n, r := range l.cases {
		v := r.Measure(measure).Outcomes[0].Value
		c.Rows = append(c.Rows, chart.BarRow{Name: l.names[n], Values: []chart.Estimate{chart.Exactly(float64(v.Number), v.String())}})
	}
	return c
}

// chances gives each case's chance of each value.
func (l lineup) chances(measure string, values []sim.Value) [][]quantity {
	place := make(map[sim.Value]int, len(values))
	for i, v := range values {
		place[v] = i
	}
	all := make([][]quantity, len(l.cases))
	for n, r := range l.cases {
		m := r.Measure(measure)
		all[n] = slices.Repeat([]quantity{chanceOf(l.header, r, m, nil)}, len(values))
		if m != nil {
			for i, o := range m.Outcomes {
				all[n][place[o.Value]] = l.outcome(r, m, i)
			}
		}
	}
	return all
}

func valueNames(values []sim.Value) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.String()
	}
	return names
}

func (l lineup) bars(measure string, values []sim.Value) chart.Chart {
	c := chart.Bars{Heading: l.heading(measure), Axis: chanceAxis, Series: l.names}
	chances := l.chances(measure, values)
	for i, v := range values {
		row := chart.BarRow{Name: v.String()}
		for n := range l.cases {
			row.Values = append(row.Values, chartPen.plotted(chances[n][i]))
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

func (l lineup) stacked(measure string, values []sim.Value) chart.Stacked {
	c := chart.Stacked{Heading: l.heading(measure), Axis: chanceAxis, Parts: valueNames(values)}
	for n, chances := range l.chances(measure, values) {
		row := chart.StackedRow{Name: l.names[n]}
		for _, q := range chances {
			row.Shares = append(row.Shares, briefly(q))
		}
		if m := l.cases[n].Measure(measure); m != nil && m.Kind == sim.Number {
			c.Columns, row.Figures = []string{"mean"}, []string{chartPen.cell(meanOf(m)).Text}
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

// matrix is for many outcomes of many cases.
func (l lineup) matrix(measure string, values []sim.Value) chart.Chart {
	cells := make([][]chart.Estimate, len(values))
	for _, chances := range l.chances(measure, values) {
		for i, q := range chances {
			cells[i] = append(cells[i], briefly(q))
		}
	}
	return chancesMap(l.heading(measure), valueNames(values), l.names, cells)
}

func chancesMap(h chart.Heading, rows, columns []string, cells [][]chart.Estimate) chart.Chart {
	return chart.HeatMap{
		Heading: h, Rows: chart.Side{Values: rows}, Columns: chart.Side{Values: columns},
		Panels: []chart.HeatPanel{{Percent: true, Cells: cells}},
	}
}

// flags draws the chance of each flag.
func (l lineup) flags(names []string) chart.Chart {
	c := chart.Bars{Heading: l.heading(joinWords(names, ", ")), Axis: chanceAxis}
	if len(names) > 4 {
		c.Title = "How often each thing happens"
	}
	if len(names) == 1 && names[0] != "result" {
		c.Axis.Label = "Chance that " + names[0] + " is true"
	}
	if len(names) > 1 && len(l.cases) > mostSideBySide && len(names)*len(l.cases) > mostFlagRows {
		cells := make([][]chart.Estimate, len(l.cases))
		for n, r := range l.cases {
			for _, name := range names {
				cells[n] = append(cells[n], chartPen.plotted(l.flag(r, r.Measure(name))))
			}
		}
		return chancesMap(c.Heading, l.names, names, cells)
	}
	grouped := len(l.cases) == 1 || len(names) > 1 && len(l.cases) <= mostSideBySide
	for _, name := range names {
		together := chart.BarRow{Name: name}
		for n, r := range l.cases {
			chance := chartPen.plotted(l.flag(r, r.Measure(name)))
			together.Values = append(together.Values, chance)
			if alone := (chart.BarRow{Name: l.names[n], Values: []chart.Estimate{chance}}); !grouped {
				if len(names) > 1 {
					alone.Group = name
				}
				c.Rows = append(c.Rows, alone)
			}
		}
		if grouped {
			c.Rows, c.Series = append(c.Rows, together), l.names
		}
	}
	return c
}

// list draws the items of a list measure in order: the chance of each flag, the mean of each number, or
// the split of each label.
func (l lineup) list(name string) chart.Chart {
	curves := chart.Curves{Heading: l.heading(name), X: chart.Axis{Label: "Place in the list"}, Y: chart.Axis{Label: "Mean"}}
	stacks := chart.Stacked{Heading: curves.Heading, Axis: chanceAxis}
	for n, r := range l.cases {
		s := chart.Series{Name: l.names[n]}
		for _, m := range r.Measures {
			list, place, ok := listPlace(m.Name)
			if !ok || list != name {
				continue
			}
			switch m.Kind {
			case sim.Flag:
				curves.Y = chanceAxis
				s.Points = append(s.Points, chart.Point{X: float64(place), Estimate: estimateOf(l.flag(r, m).Estimate)})
			case sim.Number:
				s.Points = append(s.Points, chart.Point{X: float64(place), Estimate: estimateOf(meanOf(m).Estimate)})
			case sim.Label:
				row := chart.StackedRow{Name: strconv.Itoa(place), Shares: make([]chart.Estimate, len(stacks.Parts))}
				if len(l.cases) > 1 {
					row.Group = l.names[n]
				}
				for i, o := range m.Outcomes {
					if stacks.Parts = appendNew(stacks.Parts, o.Value.Label); len(row.Shares) < len(stacks.Parts) {
						row.Shares = append(row.Shares, chart.Estimate{})
					}
					row.Shares[slices.Index(stacks.Parts, o.Value.Label)] = briefly(l.outcome(r, m, i))
				}
				stacks.Rows = append(stacks.Rows, row)
			}
		}
		if len(s.Points) > 0 {
			curves.Series = append(curves.Series, s)
		}
	}
	if len(stacks.Rows) > 0 {
		return stacks
	}
	return curves
}
