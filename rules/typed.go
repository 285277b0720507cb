package rules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tableodds/tableodds/rules/internal/check"
	"github.com/tableodds/tableodds/rules/internal/syntax"
	"github.com/tableodds/tableodds/rules/ir"
)

// read turns what was typed after --set into a change, reading the value as the setting's type.
func (r *Rule) read(assignment Assignment) (*check.Change, error) {
	target, err := r.resolve(assignment.Name)
	if err != nil {
		return nil, err
	}
	change, text := &target.Change, strings.TrimSpace(assignment.Value)
	change.Pos = ir.Pos{File: &ir.File{Name: "--set", Lines: []string{text}}, Line: 1, Column: 1}
	if change.Literal = literal(text, target.t); change.Literal != nil {
		return change, nil
	}
	refuse := func(why string) (*check.Change, error) {
		return nil, &SettingError{Name: change.Name, Message: cannotSet(change.Name, text, why)}
	}
	switch kind := target.t.Kind; {
	case text == "":
		return nil, &SettingError{Name: change.Name, Message: fmt.Sprintf("`%s` needs a value after the `=`: %s", change.Name, target.t)}
	case len(text) > syntax.MaxSize:
		return refuse("the limit on a value's text is 1 MB")
	case kind == check.Flag && !r.isName(text):
		return refuse("it is a flag, so it takes true or false")
	case kind == check.Number && syntax.IsName(text) && !r.isName(text):
		return refuse("it takes a whole number")
	}
	if change.Param != nil && change.Module.Rule(text) == nil && change.Param.Module.Rule(text) != nil {
		change.Module = change.Param.Module // a used file's param can be given one of that file's rules by its short name
	}
	source := r.source(text, target.t)
	// The same text must give the same tree, or each binding would be checked anew.
	x, ok := r.File.typed.Load(source)
	if !ok {
		parsed, _, errs := syntax.ParseExpression("--set", source)
		if errs != nil {
			return refuse(errs[0].Message)
		}
		x, _ = r.File.typed.LoadOrStore(source, parsed)
	}
	change.Value = x.(*syntax.Constant)
	change.Pos = change.Value.Expr.Position()
	return change, nil
}

// isName reports whether text names a param or an argument.
func (r *Rule) isName(text string) bool {
	path := strings.Split(text, ".")
	param, _ := r.File.module.Param(path)
	return param != nil || r.root.Input(path[0]) >= 0
}

// literal reads a plain number, flag or label, or gives nil.
func literal(text string, t *check.Type) *check.Node {
	switch t.Kind {
	case check.Number:
		if n, ok := wholeNumber(text); ok {
			return check.NumberNode(n)
		}
	case check.Flag:
		switch strings.ToLower(text) {
		case "true", "yes", "on":
			return check.FlagNode(true)
		case "false", "no", "off":
			return check.FlagNode(false)
		}
	case check.Label:
		if syntax.IsQuoted(text) {
			if x, _, errs := syntax.ParseExpression("", text); errs == nil {
				if label, ok := x.Expr.(*syntax.Label); ok {
					return check.LabelNode(label.Text)
				}
			}
		}
		if text != "" {
			return check.LabelNode(text)
		}
	}
	return nil
}

func wholeNumber(text string) (int64, bool) {
	for _, minus := range []string{"−", "–"} {
		text = strings.Replace(text, minus, "-", 1)
	}
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n, err == nil
}

// source rewrites a typed value in the rule language: labels get their quotes, and a list its brackets.
func (r *Rule) source(text string, t *check.Type) string {
	text = strings.TrimSpace(text)
	switch t.Kind {
	case check.Never: // an item of a list that is empty by default
		if _, isNumber := wholeNumber(text); !isNumber && text != "true" && text != "false" && !strings.ContainsAny(text, "\"“[{") && r.File.module.Rule(text) == nil {
			return syntax.Quote(text)
		}
	case check.Label:
		if label := literal(text, t); label != nil {
			return syntax.Quote(label.Value.Text)
		}
	case check.List:
		inner, bracketed := inside(text, "[", "]")
		items := split(inner)
		_, isNumber := wholeNumber(text)
		words := (t.Item.Kind == check.Label || t.Item.Kind == check.Never) && !r.isName(text) && !strings.ContainsAny(text, "([") && !strings.Contains(text, "..")
		if strings.Contains(inner, " for ") && strings.Contains(inner, " in ") || !bracketed && len(items) < 2 && !isNumber && !words {
			return text
		}
		for i, item := range items {
			items[i] = r.source(item, t.Item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case check.Record:
		inner, braced := inside(text, "{", "}")
		if !braced {
			return text
		}
		fields := split(inner)
		for i, field := range fields {
			name, value, _ := strings.Cut(field, ":")
			if words := strings.Fields(name); len(words) > 0 && value != "" && t.Find(words[len(words)-1]) >= 0 {
				fields[i] = name + ": " + r.source(value, t.Fields[t.Find(words[len(words)-1])].Type)
			}
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	}
	return text
}

// inside gives what lies between a pair of brackets that enclose all of text, or else text.
func inside(text, open, closing string) (string, bool) {
	inner, opens := strings.CutPrefix(text, open)
	inner, closes := strings.CutSuffix(inner, closing)
	balanced := true
	scanBrackets(inner, func(_ int, _ rune, depth int) { balanced = balanced && depth >= 0 })
	if opens && closes && balanced {
		return inner, true
	}
	return text, false
}

// split parts text at the commas outside quotes and brackets. A last, empty part is dropped.
func split(text string) (parts []string) {
	start := 0
	scanBrackets(text, func(i int, r rune, depth int) {
		if r == ',' && depth == 0 {
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	})
	if last := strings.TrimSpace(text[start:]); last != "" {
		parts = append(parts, last)
	}
	return parts
}

// scanBrackets visits each character outside quotes, with the number of brackets open after it.
func scanBrackets(text string, visit func(i int, r rune, depth int)) {
	depth, quoted := 0, false
	for i, r := range text {
		switch {
		case r == '"' || r == '“' || r == '”':
			quoted = !quoted
		case quoted:
			continue
		case r == '(' || r == '[' || r == '{':
			depth++
		case r == ')' || r == ']' || r == '}':
			depth--
		}
		visit(i, r, depth)
	}
}

// Sweep reads the values of --sweep name=values: "1..10" or "a,b,c". With no values it gives the
// setting's whole span, or both flags. Each value's String can be given to Bind.
// The error is a [*SettingError].
func (r *Rule) Sweep(name, values string) ([]Value, error) {
	target, err := r.resolve(name)
	if err != nil {
		return nil, err
	}
	refuse := func(format string, args ...any) ([]Value, error) {
		return nil, &SettingError{Name: name, Message: fmt.Sprintf("cannot sweep `%s`: ", name) + fmt.Sprintf(format, args...)}
	}
	parts := split(values)
	if parts == nil {
		setting, err := r.Setting(name)
		switch {
		case err != nil:
			return nil, err
		case setting.Within != nil && setting.Within.Values != nil:
			return append([]Value{}, setting.Within.Values...), nil
		case setting.Within != nil:
			parts = []string{setting.Within.String()}
		case setting.Value.Kind == Flag:
			parts = []string{"false", "true"}
		default:
			return refuse("it has no `within`, so give its values, as in `%s=1..6` or `%s=a,b,c`", name, name)
		}
	}
	var swept []Value
	for _, part := range parts {
		from, to, isRange := strings.Cut(part, "..")
		low, lowOK := wholeNumber(from)
		high, highOK := wholeNumber(to)
		switch {
		case target.t.Kind != check.Number:
		case isRange && lowOK && highOK && low > high:
			return refuse("the range %s is empty; write the low end first", part)
		case isRange && lowOK && highOK && uint64(high-low) >= uint64(MaxSweep-len(swept)):
			return refuse("the limit is 100,000 cases in a sweep")
		case isRange && lowOK && highOK:
			for i := range high - low + 1 {
				swept = append(swept, Value{Number: low + i})
			}
			continue
		case isRange || !lowOK && strings.ContainsAny(part, "-–"):
			return refuse("`%s` is not a range; write one with two dots between whole numbers, as in `1..6`", part)
		}
		value, err := r.evaluate(Assignment{name, part})
		if err != nil {
			return nil, err
		}
		if swept = append(swept, value); len(swept) > MaxSweep {
			return refuse("the limit is 100,000 cases in a sweep")
		}
	}
	return swept, nil
}

// evaluate gives the value of an assignment, without regard to any `within`.
func (r *Rule) evaluate(assignment Assignment) (Value, error) {
	change, err := r.read(assignment)
	if err != nil {
		return Value{}, err
	}
	if change.Literal != nil {
		return r.File.value(change.Literal.Value, change.Literal.Type), nil
	}
	changes := []*check.Change{change}
	b := r.settle(changes)
	var whole Setting
	if b.faults == nil && change.Param != nil {
		whole = b.param(b.plan.Changed[0])
	} else if b.faults == nil {
		whole = b.arguments(b.root, b.args)[change.Arg]
	}
	if b.refused = nil; b.faults == nil {
		b.faults = b.env.Faults
	}
	part, _ := find([]Setting{whole}, strings.Join(append([]string{whole.Name}, change.Fields...), "."))
	return part.Value, b.err(changes)
}
