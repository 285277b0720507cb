package randomrule

import "fmt"

// fieldsOf lists the fields of the record kinds.
var fieldsOf = [kinds][]variable{
	point: {{name: "x"}, {name: "y"}},
	unit:  {{name: "hp"}, {name: "tag", kind: label}, {name: "kit", kind: deck}, {name: "at", kind: point}},
}

// itemOf returns the kind of item of a list that is never empty.
func itemOf(k kind) (item kind, ok bool) {
	switch k {
	case numbers:
		return number, true
	case labels:
		return label, true
	case grid:
		return numbers, true
	case squad:
		return point, true
	}
	return 0, false
}

// A route writes a place. It is only called for the one chosen, as an index may roll.
type route func() string

// place finds a variable, or a part of one, of some kind.
func (g *generator) place(want kind, toChange bool) (string, bool) {
	var routes []route
	var explore func(r route, k kind)
	explore = func(r route, k kind) {
		if k == want || k == numbers && want == deck && !toChange {
			routes = append(routes, r)
		}
		for _, field := range fieldsOf[k] {
			explore(func() string { return r() + "." + field.name }, field.kind)
		}
		if item, ok := itemOf(k); ok {
			explore(func() string { return g.item(r()) }, item)
		}
	}
	for _, v := range g.scope {
		if !toChange || !v.fixed {
			explore(func() string { return v.name }, v.kind)
		}
	}
	if len(routes) == 0 {
		return "", false
	}
	return oneOf(g, routes...)(), true
}

// item indexes a place that holds a list which is never empty.
func (g *generator) item(list string) string {
	switch {
	case g.unguarded():
		return fmt.Sprintf("%s[%s]", list, g.expression(number, 0))
	case list[len(list)-1] == ']' || g.oneIn(4): // naming it twice would roll its index twice
		return list + "[1]"
	case g.oneIn(3) && g.afford(2):
		return fmt.Sprintf("%s[d(len(%[1]s))]", list)
	case g.oneIn(2):
		return fmt.Sprintf("%s[len(%[1]s)]", list)
	}
	return fmt.Sprintf("%s[%s %% len(%[1]s) + 1]", list, g.atom())
}

// atom writes a number that needs no index: a literal, a variable or a die.
func (g *generator) atom() string {
	var names []string
	for _, v := range g.scope {
		if v.kind == number {
			names = append(names, v.name)
		}
	}
	switch {
	case len(names) > 0 && !g.oneIn(3):
		return oneOf(g, names...)
	case g.oneIn(2) && g.afford(2):
		return oneOf(g, "d2", "d3", "d4")
	}
	return g.literal(number)
}
