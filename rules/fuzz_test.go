package rules

import (
	"errors"
	"testing"
)

// exercise binds and plays a rule. Faults are fine; a panic or an ill-typed program is not.
func exercise(t *testing.T, rule *Rule, variant string, set ...Assignment) *Case {
	c, err := rule.Bind(variant, set...)
	if err != nil {
		if set == nil {
			t.Fatalf("%s passed its checks, but cannot be bound as %s: %v", rule.Name, variant, err)
		}
		return nil
	}
	if err := wellFormed(c.Program); err != nil {
		t.Fatal(err)
	}
	play(c.Program)
	return c
}

const choicesFile = `rule hand(size = 2 within 1..3) aim most mean(gold * won) {
  let deck = [1, 2, 3, 4]
  let kept = choose_some("keep", take(deck, size), least = 1, most = 2, usually = [1])
  let picks = at_once("stance", ["a", "b"], ["a", "b"], usually = ["a", "b"])
  while may("again", by = 2, usually = false) { kept += [choose("card", deck, usually = deck[1])] }
  return { gold: sum(kept), won: picks[1] == picks[2] }
}`

const rosterFile = `roster units = [{ name: "Levy", points: 8, damage: d3, keywords: "pierce (1)" }, { name: "Ogre", points: 30, damage: 2, keywords: "" }]
variant cheap { units["Ogre"].points = units["Ogre"].points - 1 }
rule fight(us in units, them in units = "Ogre") { return us.damage + level(us.keywords, "pierce") > them.damage }`

const findingsFile = `param risk = 1 within 0..6
variant rash { risk = 2 }
rule battle { return { hit: d6 <= risk } }
finding "Hit in {usual}, and mostly at {worst}." {
  usual = battle with rash: P(hit)
  worst = battle for each risk: which P(hit) > 50%
}
show battle for each variant called "Hits" { P(hit) as "He is hit" }`

func FuzzFile(f *testing.F) {
	for _, e := range valueExamples(f) {
		f.Add(e.source)
	}
	for _, chunk := range problemChunks(f) {
		f.Add(chunk)
	}
	for _, source := range [...]string{settingsFile, choicesFile, rosterFile, findingsFile} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		file, err := settingsLoader().Parse("test.odds", []byte(source))
		if found := Problems(nil); err != nil {
			if !errors.As(err, &found) || len(found) == 0 || found[0].Line < 1 || err.Error() == "" {
				t.Fatalf("an error without a place: %#v", err)
			}
			return
		}
		for _, rule := range file.Rules {
			exercise(t, rule, "base")
			for _, variant := range rule.Variants {
				exercise(t, rule, variant.Name)
			}
		}
	})
}

func FuzzTarget(f *testing.F) {
	for _, seed := range []string{"4d6kh3", "(d4)d(d6)r<2!!min2dh1dl1cs>=(4)f1", "game.odds:main", "lib", "2d6>=7", "[x for x in dice(3d66ro) if x > 30]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, target string) {
		opened, _ := settingsLoader().Open(target)
		for _, rule := range opened {
			exercise(t, rule, "base")
		}
	})
}

func FuzzSettingsAndFigures(f *testing.F) {
	f.Add("hero", "{ officer with weapon: axe }", `a[1] > risk and odds == "1-1"`)
	f.Add("skills", "[a, b]", "sum(x for x in sizes)")
	f.Add("chart", "if brave then plain else guessed", "result.parries")
	f.Add("melee.risk", "1..3, 2 * risk", "hero.wounds")
	rule := open(f, settingsLoader(), "game.odds:main")
	f.Fuzz(func(t *testing.T, name, value, figure string) {
		if swept, err := rule.Sweep(name, value); err == nil && len(swept) > 0 {
			exercise(t, rule, "base", Assignment{name, swept[0].String()})
		}
		if c := exercise(t, rule, "tough", Assignment{name, value}); c != nil {
			if program, err := c.Expression(figure); err == nil && wellFormed(program) != nil {
				t.Fatal(wellFormed(program))
			}
		}
	})
}

// FuzzRoster checks that any sheet gives either a problem with a place, or units that can be played.
func FuzzRoster(f *testing.F) {
	formats := []string{"csv", "md", "json"}
	f.Add("Army list\n\nUnit;Points;Hit;Damage;Flies;Keywords\r\nLevy;8;5+;1;no;-\r\nOgre;1 200;4+;d3+1;✓;\"steady, pierce (2)\"\r\nTotal;38\r\n", uint8(0))
	f.Add("# Units\n\n| Name | Points | Move | Damage |\n|---|--:|---|---|\n| **Levy** | 8 | 6\" | 1 |\n| Ogre | 30 | 8\" | 2D6 |\n", uint8(1))
	f.Add(`[{"name": "Levy", "points": 8, "damage": "d3"}, {"name": "Ogre", "points": 30, "damage": 2}]`, uint8(2))
	f.Fuzz(func(t *testing.T, sheet string, format uint8) {
		name := "army." + formats[int(format)%len(formats)]
		source := "roster units from \"" + name + "\"\nrule fight(us in units) { return us.points + us.damage > pick(units).points }"
		opened, err := loaderOf("game.odds", source, name, sheet).Open("game.odds")
		if found := Problems(nil); err != nil && (!errors.As(err, &found) || len(found) == 0 || found[0].Line < 1) {
			t.Fatalf("an error without a place: %#v", err)
		}
		for _, rule := range opened {
			exercise(t, rule, "base")
		}
	})
}
