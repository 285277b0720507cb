package sim

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/figure"
	"github.com/tableodds/tableodds/sim/internal/stats"
	"github.com/tableodds/tableodds/sim/internal/tally"
)

// WithFigures returns a finished or saved run with these figures instead of its own.
// One that the run does not have is worked out from the saved odds, which is
// possible if it is about a single measure.
func (r *Results) WithFigures(texts ...string) (*Results, error) {
	figures, err := parseFigures(texts)
	if err != nil {
		return nil, err
	}
	refigured := *r
	refigured.Results = make([]*Result, len(r.Results))
	fitted := make([]bool, len(figures))
	for i, old := range r.Results {
		result := *old
		result.Figures, result.Warnings = nil, slices.Clone(old.Warnings)
		for k, f := range figures {
			value := old.namedFigure(f.Text)
			if value == nil {
				if value, err = result.deriveFigure(f, deviate(r.Confidence)); err != nil {
					return nil, fmt.Errorf("in %s, %w", old.Label(), err)
				}
			}
			if fitted[k] = fitted[k] || value != nil; value == nil {
				value = blankFigure(f, true)
			}
			result.Figures = append(result.Figures, value)
		}
		refigured.Results[i] = &result
	}
	if k := slices.Index(fitted, false); k >= 0 && len(r.Results) > 0 {
		var names []string
		for _, m := range unitedMeasures(r.Results) {
			names = append(names, m.Name)
		}
		return nil, usagef("the figure %q cannot be had from this saved run, which keeps its measures (%s) apart; "+
			"ask about one of them, or run it again with that --figure", figures[k].Text, inWords(names))
	}
	return &refigured, nil
}

// namedFigure finds a figure however it was spaced, or returns nil.
func (r *Result) namedFigure(text string) *Figure {
	for _, f := range r.Figures {
		if f.Name == text || figure.Squeeze(f.Name) == figure.Squeeze(text) {
			return f
		}
	}
	return nil
}

// standIn is what a measure is called in the rule made up to have it.
const standIn = "saved_measure"

// deriveFigure returns nil unless the figure is about just one of the result's measures.
func (r *Result) deriveFigure(f figure.Figure, z float64) (*Figure, error) {
	for _, m := range r.Measures {
		renamed := f.Rename(m.Name, standIn)
		if slices.Equal(renamed.Terms, f.Terms) {
			continue
		}
		c, err := m.standInCase()
		if err != nil {
			return nil, fmt.Errorf("the measure %q cannot be asked about: %w", m.Name, err)
		}
		g := newGauges(c, []figure.Figure{renamed})
		if len(g.terms) == 0 {
			return nil, nil
		}
		labels := map[string]int64{}
		for id, text := range c.Program.Labels {
			labels[text] = int64(id)
		}
		words := func(v Value) []int64 {
			if v.Kind == Label {
				return []int64{labels[v.Label]}
			}
			return []int64{v.Number}
		}
		read := g.reader(context.Background(), ir.DefaultMaxSteps)
		if r.Method == Exact {
			return weighFigure(m, g, read, words)
		}
		counts := tally.New(c.Program.Measure, g.shapes())
		joint := tally.NewJoint(counts, read)
		for _, o := range m.Outcomes {
			if err := joint.Add(words(o.Value), o.Count); err != nil {
				return nil, err
			}
		}
		if err := joint.Flush(); err != nil {
			return nil, err
		}
		return r.figure(g.blanks()[0], g.counted(counts)[0], z), nil
	}
	return nil, nil
}

// standInCase makes up a rule that returns a measure like this one, so that the rule language can check figures about it.
func (m *Measure) standInCase() (*rules.Case, error) {
	value := map[Kind]string{Number: "d6", Flag: "chance(50)"}[m.Kind]
	if m.Kind == Label {
		var labels []string
		for _, o := range m.Outcomes {
			labels = append(labels, quoteLabel(o.Value.Label))
		}
		value = "pick([" + strings.Join(labels, ", ") + "])"
	}
	file, err := new(rules.Loader).Parse("saved.odds", []byte("rule saved { return { "+standIn+": "+value+" } }"))
	if err != nil {
		return nil, err
	}
	return file.Rules[0].Bind(baseVariant)
}

// weighFigure works out a figure from a measure's exact odds.
func weighFigure(m *Measure, g *gauges, read tally.Reader, words func(Value) []int64) (*Figure, error) {
	odds, readings := []map[int64]float64{{}, {}}, make([]tally.Reading, len(g.terms))
	for _, o := range m.Outcomes {
		if o.P == 0 {
			continue
		}
		if err := read(words(o.Value), readings); err != nil {
			return nil, err
		}
		for i, reading := range readings {
			if reading.Counts {
				odds[i][reading.Value] += o.P
			}
		}
	}
	distribution := func(odds map[int64]float64) *stats.Distribution {
		values := slices.Sorted(maps.Keys(odds))
		weights := make([]float64, len(values))
		for i, v := range values {
			weights[i] = odds[v]
		}
		return stats.Weighted(values, weights)
	}
	f, d, divisor := g.blanks()[0], distribution(odds[0]), distribution(odds[1])
	switch s := g.statistics[0]; {
	case d == nil || s == statisticRate && (divisor == nil || divisor.Mean == 0):
	case s == statisticRate:
		f.Estimate = Estimate{Value: d.Mean / divisor.Mean}
	case s == statisticP && g.terms[0].given == nil:
		f.Estimate = Estimate{Value: min(1, odds[0][1])}
	default:
		f.Estimate = Estimate{Value: s.of(d).Value}
	}
	return f, nil
}
