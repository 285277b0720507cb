package code

import (
	"fmt"
	"strings"

	"github.com/tableodds/tableodds/rules/ir"
)

func (c Cond) String() string { return [...]string{"", "<", "==", "<=", ">", "!=", ">=", ""}[c] }

// String lists the instructions, with the line of the rule that each may fault at, and then the regions.
func (c *Code) String() string {
	var b strings.Builder
	for pc := range c.Instrs {
		fmt.Fprintf(&b, "%4d  %s\n", pc, c.instruction(pc))
	}
	for i, r := range c.Regions {
		fmt.Fprintf(&b, "region %d, %d to %d: reads [%s], adds to [%s], sets [%s]", i, r.Start, r.End, c.Names(r.Inputs...), c.Names(r.Sums...), c.Names(r.Outputs...))
		if r.Series >= 0 {
			fmt.Fprintf(&b, ", by repeating region %d", r.Series)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func (c *Code) instruction(pc int) string {
	in := &c.Instrs[pc]
	part := func(wanted bool, format string, v ...any) string {
		if !wanted {
			return ""
		}
		return fmt.Sprintf(format, v...)
	}
	written := c.Names(append([]Slot{in.D}, in.Out...)...)
	text := strings.Join(strings.Fields(strings.Join([]string{
		part(written != "", "%s =", written), in.Op.String(), part(in.Op.is(numbered), "#%d", in.N),
		c.Names(in.A), part(in.Op.is(compares), "%v", in.Cond), c.Names(append([]Slot{in.B, in.C}, in.In...)...),
		part(in.Op.HasPlace(), "-> %d", in.To), part(in.Op == Call && in.N == 1, "(tail)"),
		part(in.Safe, "(safe)"),
	}, " ")), " ")
	if in.Node != nil && in.Node.Pos.File != nil {
		return fmt.Sprintf("%-44s line %d", text, in.Node.Pos.Line)
	}
	return text
}

// Names writes operands: a constant as its value, and any other slot as its variable and number.
func (c *Code) Names(slots ...Slot) string {
	var names []string
	for _, s := range slots {
		switch info := c.Slots[s]; {
		case s == None:
		case info.Const && info.Stride == 0:
			names = append(names, fmt.Sprint(info.Value))
		case info.Const:
			names = append(names, Abridged(info.Items))
		case info.Bag:
			names = append(names, fmt.Sprintf("{%s%%%d}", info.name(), s))
		default:
			names = append(names, fmt.Sprintf("%s%%%d", info.name(), s))
		}
	}
	return strings.Join(names, " ")
}

// Abridged writes the first few of some words.
func Abridged(words []int64) string {
	const most = 12
	if len(words) > most {
		return fmt.Sprintf("%v…", words[:most])
	}
	return fmt.Sprint(words)
}

func (info *SlotInfo) name() string {
	if info.variable == nil {
		return ""
	}
	name, t, word := info.variable.Name, info.variable.Type, info.word
	for t.Kind == ir.Record && len(t.Fields) > 0 {
		i := 0
		for ; word >= Width(t.Fields[i].Type); i++ {
			word -= Width(t.Fields[i].Type)
		}
		name, t = name+"."+t.Fields[i].Name, t.Fields[i].Type
	}
	return name
}
