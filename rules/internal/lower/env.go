// Package lower turns checked rules, and the values of their settings, into programs.
//
// It copies the typed tree from the rule being run outwards, numbering funcs, labels and rule
// values as it meets them, so a program depends on nothing that it does not reach. Settings are
// worked out on demand, by lowering their expressions in the same way and evaluating them.
package lower

import (
	"errors"
	"slices"

	"github.com/tableodds/tableodds/rules/internal/check"
	"github.com/tableodds/tableodds/rules/internal/syntax"
	"github.com/tableodds/tableodds/rules/ir"
)

// maxFaults is when an Env stops evaluating, since each fault may have cost millions of steps.
const maxFaults = 5

// An Env is the values of the settings under one plan. It serves one goroutine.
type Env struct {
	Reached  []*check.Instance // the params asked for so far
	Faults   []*syntax.Error
	Work     int               // nodes lowered
	Tables   int               // tables and matches lowered
	Defaults []*check.Instance // the defaults that calls have used so far, with repeats

	plan      *check.Plan
	constants map[*check.Instance]*constant
	failures  int // how often a value that could not be worked out has been used
}

// A constant is a param, or a default that follows no argument.
type constant struct {
	value  check.Value
	done   bool
	failed bool
}

// NewEnv makes an Env for a plan without faults.
func NewEnv(plan *check.Plan) *Env {
	return &Env{plan: plan, constants: map[*check.Instance]*constant{}}
}

// Param gives the value of a param. After a fault it is a stand-in of the right type.
func (e *Env) Param(in *check.Instance) check.Value {
	c := e.constants[in]
	switch {
	case c == nil:
		c = &constant{value: zero(in.Result)}
		e.constants[in], e.Reached = c, append(e.Reached, in)
		failures := e.failures
		value := e.Setting(e.plan.Setting(in), nil)
		if c.done, c.failed = true, e.failures > failures; !c.failed {
			c.value = value
		}
	case !c.done && !c.failed:
		c.failed = true
		e.fault(in.Pos, "the value of `"+in.Name+"` depends on itself, in a cycle; give one of the settings in it a plain value")
	case c.failed:
		e.failures++
	}
	return c.value
}

// Args gives the values of a root's arguments.
func (e *Env) Args(root *check.Root) []check.Value {
	var args []check.Value
	for _, arg := range root.Args {
		args = append(args, e.Setting(arg, args))
	}
	return args
}

// Setting works out a setting, given the arguments before it.
func (e *Env) Setting(setting *check.Setting, args []check.Value) check.Value {
	first := len(setting.Layers) - 1
	for first > 0 && needsEarlier(setting.Layers[first]) {
		first--
	}
	value, failures := zero(setting.Type), e.failures
	for _, layer := range setting.Layers[max(first, 0):] {
		if part := e.Layer(layer, args, value); e.failures == failures {
			value = replace(value, layer.Path, part)
		}
	}
	if e.failures > failures {
		return zero(setting.Type)
	}
	return value
}

func needsEarlier(layer check.Layer) bool {
	i := slices.Index(layer.Inputs, check.Earlier)
	return len(layer.Path) > 0 || i >= 0 && layer.Formula.Locals[i].Read
}

// Layer works out one layer of a setting, or a `within`.
func (e *Env) Layer(layer check.Layer, args []check.Value, earlier check.Value) check.Value {
	if layer.Formula == nil {
		return layer.Change.Literal.Value
	}
	inputs := make([]check.Value, len(layer.Inputs))
	for i, place := range layer.Inputs {
		if inputs[i] = earlier; place != check.Earlier {
			inputs[i] = args[place]
		}
	}
	value, fault := e.evaluate(layer.Formula, inputs)
	if fault != nil {
		e.fault(fault.Pos, fault.Message)
	}
	return value
}

func (e *Env) fault(pos ir.Pos, message string) {
	e.failures++
	e.Faults = append(e.Faults, &syntax.Error{Pos: pos, Message: message})
}

// evaluate works out a constant expression.
func (e *Env) evaluate(in *check.Instance, inputs []check.Value) (check.Value, *ir.Fault) {
	if x := in.Body.Args[0].Args[0]; x.Op == ir.Const {
		return x.Value, nil
	}
	failures := e.failures
	l := e.lowerer()
	l.lower(in, 0, inputs)
	if e.failures > failures || len(e.Faults) >= maxFaults {
		e.failures++
		return zero(in.Result), nil
	}
	value, err := (&ir.Evaluator{Program: l.program}).Call(0)
	if err != nil {
		fault := &ir.Fault{Pos: in.Pos, Message: err.Error()}
		errors.As(err, &fault)
		return zero(in.Result), fault
	}
	return l.raise(value, in.Result), nil
}

// PlainDefault gives the value of a default that follows no argument, unless it has a fault, which
// is then left for a trial to meet.
func (e *Env) PlainDefault(in *check.Instance) (check.Value, bool) {
	c := e.constants[in]
	if c == nil {
		c = &constant{}
		e.constants[in] = c
		value, fault := e.evaluate(in, nil)
		c.value, c.done = value, fault == nil
	}
	return c.value, c.done
}

func zero(t *check.Type) check.Value {
	var v check.Value
	for _, field := range t.Fields {
		v.Items = append(v.Items, zero(field.Type))
	}
	if t.Kind == check.RuleKind {
		v.Rule = t.Rules[0]
	}
	return v
}

// replace gives v with the field at path changed.
func replace(v check.Value, path []int, part check.Value) check.Value {
	if len(path) == 0 {
		return part
	}
	v.Items = slices.Clone(v.Items)
	v.Items[path[0]] = replace(v.Items[path[0]], path[1:], part)
	return v
}
