package rules

import (
	"math/rand/v2"
	"regexp"
	"testing"
)

// tangleGrammar writes programs with no regard to types, rich in what makes inference hard: empty
// lists, rule values and recursion. Each capital stands for one of its forms.
var tangleGrammar = map[string][]string{
	"V": {"x", "y", "x", "y", "p", "q", "f", "g", "[]", "[]", "1", "d2", `"a"`, "true"},
	"E": {"V", "V", "V", "V", "V", "V", "V", "V", "[E]", "[E, E]", "{ a: E }", "{ a: E, b: E }", "{ x with a: E }", "V.a", "V[1]", "(E + E)", "(E == E)",
		"(E in E)", "f()", "g()", "f(E)", "g(y = E, x = E)", "V()", "V(E)", "(if d2 == 1 then E else E)", "(2 of E)", "[E for _i in E]", "[_i for _i in E]",
		"pick(E)", "draw(P)", "draw(P, 1)", "without(E, E)", "sort(E)", "len(E)", "any(E)", "match E { V: E, else: E }", "t(E)"},
	"P": {"x", "y", "x", "y", "x.a", "y[1]", "x.a[1]", "y[1].a"},
	"S": {"", "", "", "P = E", "P += E", "P += [E]", "if d2 == 1 { return E }", "for _i in E { P = _i }", "match E { V: P = E, else: {} }"},
	"C": {"[]", "[]", "1", `"a"`, "f", "g", "{ a: [] }", "{ a: f }", "[f]", "[1]", "[[]]", "p", `["a"]`},
}

func TestTangledTypes(t *testing.T) {
	const file = "param p = []\nparam q = []\nvariant v { q = [C] }\ntable t(x) on d2 { 1: x, else: [] }\n" +
		"rule f(x = C, y = x) { S; return E }\nrule g(x = C, y = q) { return V }"
	random, symbol := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`[VEPSC]`)
	var expand func(text string, depth int) string
	expand = func(text string, depth int) string {
		return symbol.ReplaceAllStringFunc(text, func(s string) string {
			if s == "E" && depth > 1 {
				s = "V"
			}
			return expand(tangleGrammar[s][random.IntN(len(tangleGrammar[s]))], depth+1)
		})
	}
	const tangles = 2000
	accepted := 0
	for range tangles {
		source := expand(file, 0)
		func() {
			defer func() {
				if r := recover(); r != nil || t.Failed() {
					t.Fatalf("%s\n%v", source, r)
				}
			}()
			file, err := loaderOf().Parse("test.odds", []byte(source))
			if err != nil {
				return
			}
			accepted++
			for _, rule := range file.Rules {
				exercise(t, rule, "base")
				exercise(t, rule, "base", Assignment{"x", expand("C", 0)}, Assignment{"q", expand("[C]", 0)})
				for _, variant := range rule.Variants {
					exercise(t, rule, variant.Name)
				}
			}
		}()
	}
	if t.Logf("%d of %d accepted", accepted, tangles); accepted < tangles/10 {
		t.Error("too few programs pass their checks to test anything")
	}
}
