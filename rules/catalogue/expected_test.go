package catalogue_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"os"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim"
)

// testdata/expected.json holds odds, as fractions, that were worked out apart from this program.
func TestKnownOdds(t *testing.T) {
	data, err := os.ReadFile("testdata/expected.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Target, Variant string
		Set             map[string]rules.Value
		Odds            map[string]map[string]*big.Rat
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	for i, known := range cases {
		t.Run(fmt.Sprint(known.Target, "/", i), func(t *testing.T) {
			var set []rules.Assignment
			for name, value := range known.Set {
				set = append(set, rules.Assignment{Name: name, Value: value.String()})
			}
			c, err := open(t, known.Target).Bind(known.Variant, set...)
			if err != nil {
				t.Fatal(err)
			}
			solved := play(t, c, sim.Options{Exact: true})
			fast := play(t, c, sim.Options{Trials: sampleSize()})
			plain := play(t, c, sim.Options{Trials: sampleSize() / 10, Engine: sim.Plain})
			for name, fractions := range known.Odds {
				got, want := oddsOf(measure(t, solved, name)), odds{}
				for value, fraction := range fractions {
					want[value], _ = fraction.Float64()
					if math.Abs(got[value]-want[value]) > exactly {
						t.Errorf("%s is %s with probability %.12f, want %s", name, value, got[value], fraction)
					}
				}
				wantSample(t, fast, name, want)
				wantSample(t, plain, name, want)
			}
		})
	}
}
