package reports

import (
	"github.com/tableodds/tableodds/reports/internal/chart"
	"github.com/tableodds/tableodds/sim"
)

// mostWithText is more bars than could ever carry their figures.
const mostWithText = 60

func (l lineup) histogram(measure string) chart.Chart {
	c := chart.Histogram{Heading: l.heading(measure), X: measure}
	for n, r := range l.cases {
		m := r.Measure(measure)
		if m == nil {
			continue
		}
		s := chart.Series{Name: l.names[n], Points: make([]chart.Point, len(m.Outcomes))}
		if mean := chartPen.cell(meanOf(m)).Text; len(l.cases) > 1 {
			s.Name += " (mean " + mean + ")"
		} else {
			c.X += " (mean " + mean + ")"
		}
		for i, o := range m.Outcomes {
			q := l.outcome(r, m, i)
			s.Points[i] = chart.Point{X: float64(o.Value.Number), Estimate: estimateOf(q.Estimate)}
			// In a long tail, "<0.1%" again and again says nothing that the flat bars do not.
			if len(m.Outcomes) <= mostParts || len(m.Outcomes) <= mostWithText && o.P >= 0.001 {
				s.Points[i].Estimate = briefly(q)
			}
		}
		s.Together = func(from, to int) chart.Estimate { return briefly(chanceOf(l.header, r, m, m.Outcomes[from:to])) }
		c.Series = append(c.Series, s)
	}
	return c
}

// cumulative draws the at-least or at-most odds. They are level between the values that can come up, so
// a gap between two values gets a point at its corner.
func (l lineup) cumulative(measure string, plot Plot) chart.Chart {
	c := chart.Curves{Heading: l.heading(measure), X: chart.Axis{Label: measure}, Y: chart.Axis{Label: "Chance of at least", Percent: true}}
	if plot == AtMost {
		c.Y.Label = "Chance of at most"
	}
	for n, r := range l.cases {
		m := r.Measure(measure)
		if m == nil {
			continue
		}
		s := chart.Series{Name: l.names[n]}
		for i, o := range m.Outcomes {
			x := float64(o.Value.Number)
			here := estimateOf(sim.Estimate{Value: o.AtLeast, CI: o.AtLeastCI})
			if plot == AtMost {
				here = estimateOf(sim.Estimate{Value: o.AtMost, CI: o.AtMostCI})
			}
			if i > 0 {
				before := s.Points[len(s.Points)-1]
				if x-before.X > 1 && plot == AtMost {
					s.Points = append(s.Points, chart.Point{X: x - 1, Estimate: before.Estimate})
				} else if x-before.X > 1 {
					s.Points = append(s.Points, chart.Point{X: before.X + 1, Estimate: here})
				}
			}
			s.Points = append(s.Points, chart.Point{X: x, Estimate: here})
		}
		c.Series = append(c.Series, s)
	}
	var cut bool
	if c.Series, cut = chart.Trimmed(c.Series); cut {
		c.Note = "The curves' ends, within 0.05% of never or always, are not drawn."
	}
	return c
}
