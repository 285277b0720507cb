package crosscheck

import (
	"os"
	"testing"
)

// Generated programs are small. These have long lists of records, and loops that change them in place.
func TestLongGamesAgree(t *testing.T) {
	text, err := os.ReadFile("../../testdata/long_games.odds")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range []string{"armies", "big_money", "market_row", "dungeon", "pools", "board", "tricks", "plague"} {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			if _, err := agree(lower(t, string(text), rule), 1000, 2500); err != nil {
				t.Error(err)
			}
		})
	}
}
