package rules

import (
	"slices"

	"github.com/tableodds/tableodds/rules/internal/check"
	"github.com/tableodds/tableodds/rules/internal/lower"
	"github.com/tableodds/tableodds/rules/internal/spell"
	"github.com/tableodds/tableodds/rules/internal/syntax"
	"github.com/tableodds/tableodds/rules/ir"
)

// Expression lowers an expression over the case's measures, which may also name its settings.
// Funcs[0] takes the case's result as its one argument, and the Labels start with those of
// c.Program. The error is [Problems].
func (c *Case) Expression(text string) (*ir.Program, error) {
	x, parsed, errs := syntax.ParseExpression("figure", text)
	if errs != nil {
		return nil, problems(errs)
	}
	figure, faults := c.checked.Figure(c.root, x)
	for _, label := range parsed.Labels {
		if !c.mentions(label.Text) {
			faults = append(faults, syntax.Errorf(label.Pos, "the rules have no label %s%s", syntax.Quote(label.Text),
				spell.HintOrList(label.Text, c.Program.Labels, "they have")))
		}
	}
	if len(faults) > 0 {
		return nil, problems(faults)
	}
	env := lower.NewEnv(c.checked)
	program := env.Figure(figure, c.Program.Labels, c.args)
	if env.Faults != nil {
		return nil, problems(env.Faults)
	}
	return program, nil
}

// mentions reports whether a label is anywhere in the rules. One that this case cannot give is
// still fair to ask about, since another variant or setting may give it.
func (c *Case) mentions(text string) bool {
	return slices.Contains(c.Program.Labels, text) || slices.ContainsFunc(c.Rule.File.modules, func(m *check.Module) bool {
		return slices.ContainsFunc(m.File.Labels, func(label *syntax.Label) bool { return label.Text == text })
	})
}
