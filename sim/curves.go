package sim

import (
	"slices"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/rules/ir"
)

const (
	maxCurvePoints = 31
	maxCurveTrials = 100_000 // ±0.3%, which is the width of a drawn line
)

// curveOrders sweeps the first number argument of each rule that has one measure, if its `within` is short.
func curveOrders(orders []order, opts Options) (curves []order) {
	opts.Trials, opts.Precision, opts.Verify = min(opts.plannedTrials(), maxCurveTrials), 0, false
	done := map[*rules.Rule]bool{}
	for _, o := range orders {
		if done[o.rule] || o.variant != baseVariant {
			continue
		}
		done[o.rule] = true
		i := slices.IndexFunc(o.rule.Settings, func(s rules.Setting) bool { return s.Argument && s.Value.Kind == rules.Number })
		if i < 0 || o.rule.Settings[i].Within == nil || len(o.swept) > 0 {
			continue
		}
		stat := o.rule.Settings[i]
		values, whole := spread(stat, maxCurvePoints)
		if !whole || len(values) < 2 {
			continue
		}
		if c, err := o.bind(); err != nil || !isOneMeasure(c.Program.Measure.Type) {
			continue // the run itself reports the error
		}
		o.opts, o.figures, o.optional = &opts, nil, true
		for _, value := range values {
			curves = append(curves, o.with(Settings{{stat.Name, value}}))
		}
	}
	return curves
}

func isOneMeasure(t *ir.Type) bool {
	if t.Kind == ir.Record {
		return len(t.Fields) == 1 && isOneMeasure(t.Fields[0].Type)
	}
	return t.Kind != ir.List
}

// spread returns the values of a flag, or of a setting's `within`; or, if there are
// more than most, that many, evenly spaced from end to end.
func spread(s rules.Setting, most int) (values []rules.Value, whole bool) {
	switch {
	case s.Within == nil && s.Value.Kind == rules.Flag:
		return []rules.Value{{Kind: rules.Flag}, {Kind: rules.Flag, Flag: true}}, true
	case s.Within == nil || s.Within.Values == nil && s.Within.High < s.Within.Low:
		return nil, true
	case s.Within.Values != nil:
		return s.Within.Values, len(s.Within.Values) <= most // a list has no order to thin it by
	}
	reach := uint64(s.Within.High - s.Within.Low)
	steps := max(1, min(reach, uint64(most-1)))
	for i := range min(reach, steps) + 1 {
		values = append(values, rules.Value{Number: s.Within.Low + int64(reach/steps*i+reach%steps*i/steps)})
	}
	return values, reach < uint64(most)
}

// gatherCurves leaves out any point at which the rule has a fault: nobody asked for that setting.
func gatherCurves(replies []reply) (curves []*Curve) {
	for _, reply := range replies {
		r := reply.result
		if r == nil {
			continue
		}
		if len(curves) == 0 || curves[len(curves)-1].Rule != r.Rule {
			curves = append(curves, &Curve{Rule: r.Rule, Setting: r.Swept[0].Name})
		}
		curve := curves[len(curves)-1]
		curve.Results = append(curve.Results, r)
	}
	return curves
}
