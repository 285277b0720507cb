package randomrule

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// Busy generates the text of a rule file that is far too large to solve. It is all loops, sums and tests on a few
// numbers and lists, which is where lanes prove the most, and now and then a number is near what a lane can hold.
func Busy() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		b := &busy{generator: generator{t: t}, numbers: []string{"a", "b", "c"}, places: []string{"a", "b", "c"}}
		b.line("# A generated rule\n%s\nrule %s {", digestRule, Main)
		b.line("let a = %s\nlet b = %s\nlet c = %s", b.die(), b.die(), b.constant())
		b.line("let deck = %s", oneOf(&b.generator, "[]", "[d3, 2]", "shuffle([1, 1, 2, 3, 5, 8])", "shuffle(1..11)"))
		b.line("let squad = %s of { x: %s, y: %s }", oneOf(&b.generator, "1", "3", "d3", "(d6 + 4)"), b.die(), b.constant())
		b.statements(b.between(3, 6), 3)
		b.line("return %s\n}", busyResult)
		return b.text.String()
	})
}

const busyResult = "[a, b, c, digest(deck), digest([each.x for each in squad]), digest([each.y for each in squad])]"

type busy struct {
	generator
	numbers, places []string // what can be read here, and changed
	inSquad         bool     // a loop is going through it, so it keeps its length
}

// form fills in one of some forms: # is a number, ? a flag, $ a constant, @ a place, ~ a new name, and & a member of the squad.
func (b *busy) form(depth int, forms ...string) string {
	var text strings.Builder
	name := b.name("n")
	for _, r := range oneOf(&b.generator, forms...) {
		switch r {
		case '#':
			text.WriteString(b.number(depth - 1))
		case '?':
			text.WriteString(b.flag(depth - 1))
		case '$':
			text.WriteString(b.constant())
		case '@':
			text.WriteString(oneOf(&b.generator, b.places...))
		case '~':
			text.WriteString(name)
		case '&':
			text.WriteString(b.form(depth, "squad[1]", "squad[len(squad)]", "squad[# % len(squad) + 1]"))
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

func (b *busy) constant() string {
	if b.oneIn(40) {
		return oneOf(&b.generator, "63", "64", "255", "256", "5461", "8192", "16383", "(-16383)", "16384", "(-16384)", "70000")
	}
	return fmt.Sprintf("(%d)", b.between(-2, 6))
}

func (b *busy) die() string {
	return oneOf(&b.generator, "d2", "d3", "d6", "d6", "2d6", "(d4 - 2)", "d100")
}

func (b *busy) number(depth int) string {
	if depth <= 0 || b.oneIn(4) {
		name := oneOf(&b.generator, b.numbers...)
		return oneOf(&b.generator, name, name, name, name, b.constant(), b.die(), "len(deck)")
	}
	return b.form(depth, "(# + #)", "(# - #)", "(# + $)", "(# * $)", "(# * #)", "(# % 4)", "(# % 7)", "(# / 2)", "(# / (# % 3 + 1))",
		"ceil(# / 3)", "round(# / -2)", "min(#, #)", "max(#, $)", "abs(#)", "clamp(#, -1, 4)", "(? + 0)", "(? + ?)", "d(# % 5 + 1)",
		"(if ? then # else #)", "(if ? then $ else $)", "[$, $, $, $][# % 4 + 1]", "(match # { <= 1: $; 2: #; 3-4: $; 5+: $ })",
		"&.x", "&.y", "index([#, #, $], $)", "count([?, ?])", "sum(highest([#, #, #], 2))", "len([~ for ~ in 1..3 if ~ > #])",
		"sum(deck)", "max(deck + [#])", "count(deck, #)", "index(deck, #)", "(if len(deck) > 1 then deck[2] else $)", "sets(deck + [#])[1]")
}

func (b *busy) flag(depth int) string {
	comparison := oneOf(&b.generator, "<", "<=", "==", "!=", ">=", ">")
	if depth > 0 && b.oneIn(3) {
		return b.form(depth, "(? and ?)", "(? or ?)", "(not ?)", "(? == ?)", "(# in [$, $, #])", "(# in $..$)", "(# in deck)")
	}
	return b.form(depth+1, "(# "+comparison+" $)", "(# "+comparison+" $)", "($ "+comparison+" #)", "(# "+comparison+" #)", "chance(30)")
}

func (b *busy) statements(n, depth int) {
	defer func(outer []string) { b.numbers = outer }(b.numbers)
	for range n {
		switch choice := b.below(10); {
		case depth > 0 && choice < 2:
			b.block(depth, b.form(2, "if ? {"))
			if b.oneIn(2) {
				b.block(depth, b.form(2, "} else {", "} else if ? {"))
			}
			b.line("}")
		case depth > 0 && choice < 4:
			b.loop(depth)
		case choice == 4:
			b.line("%s", b.form(2, "if len(deck) > 0 { @ += take(deck) }", "if len(deck) > 0 { @ = draw(deck) }", "if len(deck) < 12 { deck += [#] }",
				"if len(deck) < 9 { deck += shuffle([#, $, $]) }", "if len(deck) > 2 { deck += take(deck, 2) }", "deck = shuffle(deck)", "deck = without(deck, #)",
				"deck = reverse(deck)", "deck = sort(deck)", "deck = [~ for ~ in deck if ~ != #]", "deck = (# % 4) of $", "if len(deck) > 0 { deck[1] += # }"))
		case choice == 5 && !b.inSquad && b.oneIn(2):
			b.line("%s", b.form(2, "if len(squad) < 12 { squad += [{ x: #, y: $ }] }", "if len(squad) > 1 { @ += draw(squad).x }",
				"if len(squad) > 1 { squad = without(squad, &) }", "squad = shuffle(squad)", `squad = reverse(sort(squad, by = "x"))`))
		case choice == 5:
			b.line("%s", b.form(2, "&.x += #", "&.y = #", "& = &"))
		case choice == 6 && b.inLoop:
			b.line("%s", b.form(2, "if ? { break }", "if ? { continue }"))
		case choice == 6 && b.oneIn(3):
			b.line("%s", b.form(2, "require ? or d4 > 1", "if ? and d4 == 1 { return "+busyResult+" }"))
		case choice == 7: // much then follows from one small roll
			name := b.name("v")
			b.line("let %s = %s", name, b.form(1, "d2", "d3", "d6", "# % 3", "? + 0"))
			b.numbers = append(slices.Repeat([]string{name}, 6), b.numbers...)
		default:
			b.line("%s", b.form(3, "@ = #", "@ += #", "@ -= #", "@ += ?", "@ = # % 9", "@ += 1", "@ = $"))
		}
	}
}

func (b *busy) block(depth int, head string) {
	b.line("%s", head)
	b.statements(b.between(1, 4), depth-1)
}

func (b *busy) loop(depth int) {
	numbers, places, inLoop, inSquad := b.numbers, b.places, b.inLoop, b.inSquad
	i, m, end := b.name("i"), b.name("m"), "}"
	head := b.form(2, "repeat 4 {", "repeat # % 4 {", "for "+i+" in 1..3 {", "for "+i+" in $..(# % 6) {", "for "+i+" in deck {",
		"let "+i+" = 0\nwhile "+i+" < 5 and ? {\n"+i+" += 1")
	if b.oneIn(2) {
		head, b.inSquad = fmt.Sprintf("for %s in 1..len(squad) {\nlet %s = squad[%[1]s]", i, m), true
		fields := []string{m + ".x", m + ".y", m + ".x", m + ".y", "squad[" + i + "].y"}
		b.numbers, b.places = slices.Concat(fields, numbers), slices.Concat(fields, places)
		if !b.oneIn(4) {
			end = fmt.Sprintf("squad[%s] = %s\n}", i, m)
		}
	}
	if !strings.HasPrefix(head, "repeat") {
		b.numbers = append([]string{i, i}, b.numbers...)
	}
	b.inLoop = true
	b.block(depth, head)
	b.line("%s", end)
	b.numbers, b.places, b.inLoop, b.inSquad = numbers, places, inLoop, inSquad
}
