package plain

import (
	"context"
	"errors"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/rng"
)

type counts map[int64]int64

func (c counts) Add(result []int64, trials int64) error {
	c[result[0]] += trials
	return nil
}

// newPlayer plays the body of a rule. Numbers passed through id are not known to the checker.
func newPlayer(t *testing.T, body string, maxSteps int64) engine.Player {
	t.Helper()
	file, err := new(rules.Loader).Parse("test.odds", []byte("rule main { "+body+" }\nrule id(x) { return x }"))
	if err != nil {
		t.Fatal(err)
	}
	c, err := file.Rules[0].Bind("")
	if err != nil {
		t.Fatal(err)
	}
	return New(c.Program, maxSteps).NewPlayer()
}

func play(player engine.Player, trials int64) (counts, error) {
	stream, got := rng.ForBlock(1, [32]byte{}, 0), counts{}
	return got, player.Play(context.Background(), &stream, trials, got)
}

// Each chance is worked out by hand, and must be met within 4.5 standard errors: about
// one point in a hundred for an even chance, and exactly for a chance of 0 or 1.
func TestOdds(t *testing.T) {
	const trials = 40_000
	for _, c := range []struct {
		event string
		p     float64
	}{
		{"2d6 == 7", 1. / 6},
		{"0d6 == 0", 1},
		{"2dF == 0", 1. / 3},
		{"d66 in 35..42", 4. / 36},
		{"d666 >= 611", 1. / 6},
		{"d66r<61 == 66", 1. / 6},
		{"d6r<3 == 3", 1. / 4},
		{"d6ro<3 == 1", 2. / 36},
		{"d6r1ro2 == 1", 1. / 30},
		{"d6ro2r1 == 3", 1./5 + 1./30},
		{"len(dice(d4!>=3!!)) == 1", 1. / 2},
		{"dice(d4!>=3!!) == [7, 1]", 1. / 64}, // a throw that is added in brings no die
		{"d4! == 6", 1. / 16},
		{"d4!r1 == 6", 1. / 9},           // the extra die is rerolled too
		{"d4!ro4 > 4", 1. / 16},          // the face left after the reroll decides
		{"len(dice(d4!)) == 2", 3. / 16}, // an explosion adds a die to the pool
		{"len(dice(d4!!)) == 1", 1},
		{"d4!!max5 == 5", 1. / 4}, // the cap is on the compounded die
		{"d4!max2 == 3", 1. / 16}, // and does not stop the explosion
		{"d6min(id(5)) == 5", 5. / 6},
		{"2d6kh1 == 6", 11. / 36},
		{"2d6kl1 == 6", 1. / 36},
		{"2d6kh9 == 12", 1. / 36},
		{"3d2dh1dl1 == 2", 1. / 2},
		{"3d6dh2dl2 == 0", 1},
		{"dice(2d6)[1] >= 6", 11. / 36},
		{"2d10cs>=8f1 == -1", 2 * .1 * .6},
		{"d6cs>=3f<=4 == 0", 2. / 6},
		{"chance(1, 3)", 1. / 3},
		{"chance(0)", 0},
		{"chance(100)", 1},
		{"pick([1, 2, 2]) == 2", 2. / 3},
		{"sum(draw(deck, 2)) == 2", 1. / 6},
	} {
		got, err := play(newPlayer(t, "let deck = [1, 5, 1, 7]; return "+c.event, 0), trials)
		if err != nil {
			t.Fatal(err)
		}
		if p := float64(got[1]) / trials; math.Abs(p-c.p) > 4.5*math.Sqrt(c.p*(1-c.p)/trials) {
			t.Errorf("%s: got %.4f, want %.4f", c.event, p, c.p)
		}
	}
}

func TestDiceFaults(t *testing.T) {
	for roll, want := range map[string]string{
		"(id(-1))d6":                   "negative",
		"4d6kh(id(-1))":                "negative",
		"4d6dl(id(-1))":                "negative",
		"(id(100001))d6":               "too many dice",
		"(id(100000))d6!":              "too many dice",
		"d(id(0))":                     "at least 1 side",
		"d6r<(id(7))":                  "rerolled",
		"d66r<=(id(66))":               "rerolled",
		"d666r<(id(666))!":             "explodes",
		"d(id(1))!":                    "explodes",
		"d6r<(id(6))!":                 "explodes",
		"d6r<(id(6))ro1!!":             "explodes",
		"d6!!!>=(id(1))":               "explodes",
		"d3r(id(1))!>=2":               "explodes",
		"50d(id(9000000000000000000))": "overflow",
		"d(id(9000000000000))r>1":      "may never end",
	} {
		_, err := play(newPlayer(t, "return "+roll, 50_000), 1)
		if _, ok := errors.AsType[*engine.TrialFault](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", roll, err, want)
		}
	}
}

func TestAFaultGivesItsTrial(t *testing.T) {
	got, err := play(newPlayer(t, "return 0 / (d100 - 1)", 0), 10_000)
	if fault, ok := errors.AsType[*engine.TrialFault](err); !ok || fault.Trial != got[0] || fault.Trial == 0 {
		t.Errorf("after %d trials: %#v", got[0], err)
	}
}

func TestABlockDoesNotDependOnThoseBefore(t *testing.T) {
	player := newPlayer(t, "let deck = [1, 2, 3]; deck[d3] += d6; require d4 > 1; return draw(deck)", 0)
	first, _ := play(player, 1000)
	second, _ := play(player, 1000)
	if !maps.Equal(first, second) || len(first) != 9 {
		t.Errorf("%v, then %v", first, second)
	}
}

// cancelling ends its context the second time that it is asked, in the middle of the first trial.
type cancelling struct {
	context.Context
	asked int
}

func (c *cancelling) Err() error {
	if c.asked++; c.asked > 1 {
		return context.Canceled
	}
	return nil
}

func TestCancellingInMidTrial(t *testing.T) {
	for _, body := range []string{"while d6 > id(0) { }; return 1", "return d(id(9000000000000))r>1"} {
		stream := rng.ForBlock(1, [32]byte{}, 0)
		err := newPlayer(t, body, math.MaxInt64).Play(&cancelling{Context: t.Context()}, &stream, 1, counts{})
		if err != context.Canceled {
			t.Errorf("%s: %v", body, err)
		}
	}
}
