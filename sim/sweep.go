package sim

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tableodds/tableodds/rules"
)

// A Sweep is the cases to run: rules × variants × swept values. Among several rules,
// a setting or variant goes to those that have it, and is an error only if none does.
type Sweep struct {
	Rules    []*rules.Rule
	Variants []string // names, "a+b" or "all" (which includes base); none means base
	Set      []rules.Assignment
	Over     []string // "name=1..10", "name=a,b,c", or "name" for its `within`; crossed, the last fastest
}

// Run runs the sweep as [Run] would, binding each case only when its turn comes.
func (s Sweep) Run(ctx context.Context, opts Options) (*Results, error) {
	orders, err := s.orders()
	if err != nil {
		return nil, err
	}
	return runOrders(ctx, orders, opts)
}

// Cases binds every case of the sweep.
func (s Sweep) Cases() ([]*rules.Case, error) {
	orders, err := s.orders()
	if err != nil {
		return nil, err
	}
	cases := make([]*rules.Case, len(orders))
	for i := range orders {
		if cases[i], err = orders[i].bind(); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

// A dimension is a setting and the values to try it at.
type dimension struct {
	name   string
	values []rules.Value
}

func splitSpan(text string) (name, values string) {
	name, values, _ = strings.Cut(text, "=")
	return strings.TrimSpace(name), strings.TrimSpace(values)
}

// checkSpans refuses a setting that is given values twice, or an = with nothing after it.
func checkSpans(spans []string, set []rules.Assignment) error {
	var names []string
	for _, text := range spans {
		name, values := splitSpan(text)
		switch {
		case name == "" || values == "" && strings.Contains(text, "="):
			return usagef("%q needs a setting and its values, as in risk=1..4 or risk=1,3,5", text)
		case slices.Contains(names, name):
			return usagef("`%s` is varied twice; list all its values at once, as in %[1]s=1,3,5", name)
		case slices.ContainsFunc(set, func(a rules.Assignment) bool { return a.Name == name }):
			return usagef("`%s` is both set and varied; leave out one or the other", name)
		}
		names = append(names, name)
	}
	return nil
}

// readDimension takes a bare name's span from the case, as other settings can change it.
func readDimension(c *rules.Case, text string) (dimension, error) {
	name, span := splitSpan(text)
	var values []rules.Value
	var err error
	switch setting, _ := c.Setting(name); {
	case span != "" || setting.Within == nil:
		values, err = c.Rule.Sweep(name, span)
	case setting.Within.Values != nil:
		values = setting.Within.Values
	default:
		values, err = c.Rule.Sweep(name, setting.Within.String())
	}
	if err == nil && len(values) == 0 {
		err = usagef("%q has no values; put a range's low end first", text)
	}
	seen := map[string]bool{}
	return dimension{name, slices.DeleteFunc(slices.Clone(values), func(v rules.Value) bool {
		text := v.String()
		repeated := seen[text]
		seen[text] = true
		return repeated
	})}, err
}

// combinations counts the cases of crossed dimensions, or gives rules.MaxSweep + 1 if there are more than that.
func combinations(dimensions []dimension) int {
	n := int64(1)
	for _, d := range dimensions {
		n = min(n*int64(len(d.values)), rules.MaxSweep+1)
	}
	return int(n)
}

// combination returns the settings of case i of crossed dimensions.
func combination(dimensions []dimension, i int) Settings {
	settings := make(Settings, len(dimensions))
	for k, d := range slices.Backward(dimensions) {
		settings[k] = Setting{d.name, d.values[i%len(d.values)]}
		i /= len(d.values)
	}
	return settings
}

// with returns an order for the same case with more settings, marked as swept.
func (o order) with(settings Settings) order {
	o.set, o.swept, o.bound = slices.Clip(o.set), nil, nil
	for _, s := range settings {
		o.set = append(o.set, rules.Assignment{Name: s.Name, Value: s.Value.String()})
		o.swept = append(o.swept, s.Name)
	}
	return o
}

var errTooManyCases = &UsageError{"too many cases: the limit is 100,000 in a sweep; narrow the ranges, or list fewer values, as in risk=1,3,5"}

func (s Sweep) orders() ([]order, error) {
	if err := checkSpans(s.Over, s.Set); err != nil {
		return nil, err
	}
	var orders []order
	takers := &takers{taken: map[string]bool{}, refusals: map[string]error{}}
	for _, rule := range s.Rules {
		bases, dimensions, err := s.forRule(rule, takers)
		if err != nil {
			return nil, err
		}
		n := combinations(dimensions)
		for _, base := range bases {
			if len(orders)+n > rules.MaxSweep {
				return nil, errTooManyCases
			}
			for i := range n {
				orders = append(orders, base.with(combination(dimensions, i)))
			}
		}
	}
	for _, what := range takers.asked {
		if !takers.taken[what] {
			return nil, takers.refusals[what]
		}
	}
	return orders, nil
}

// forRule returns an order for each of the rule's variants, and the dimensions to cross them with.
func (s Sweep) forRule(rule *rules.Rule, takers *takers) (bases []order, dimensions []dimension, err error) {
	offered, variants := offerTo(rule, s.Set), s.variantsOf(rule)
	start := &rules.Case{Rule: rule}
	if len(s.Over) > 0 {
		if c, err := rule.Bind(variants[0], offered.set...); err == nil {
			start = c
		}
	}
	for _, text := range s.Over {
		d, err := readDimension(start, text)
		if taken, err := takers.offer("setting "+d.name, err); err != nil {
			return nil, nil, err
		} else if taken {
			dimensions = append(dimensions, d)
		}
	}
	if err := offered.lookForUses(variants, dimensions); err != nil {
		return nil, nil, err
	}
	var set []rules.Assignment
	for _, a := range s.Set {
		if taken, err := takers.offer("setting "+a.Name, offered.refusals[a.Name]); err != nil {
			return nil, nil, err
		} else if taken {
			set = append(set, a)
		}
	}
	for _, variant := range variants {
		base := order{rule: rule, variant: variant, set: set}
		// Binding the first case finds a bad name or value before any trial is played.
		// A fault in the rules is left for the run, which says which case has it.
		first := base.with(combination(dimensions, 0))
		if _, err = first.bind(); errors.As(err, new(rules.Problems)) {
			err = nil
		}
		if taken, err := takers.offer("variant "+variant, err); err != nil {
			return nil, nil, err
		} else if taken {
			bases = append(bases, base)
		}
	}
	return bases, dimensions, nil
}

func (s Sweep) variantsOf(rule *rules.Rule) []string {
	var names []string
	add := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range s.Variants {
		if name != "all" {
			add(name)
			continue
		}
		add(baseVariant)
		for _, v := range rule.Variants {
			add(v.Name)
		}
	}
	if len(names) == 0 {
		add(baseVariant)
	}
	return names
}
