package ask

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim"
)

var balanced = Asker{FS: fstest.MapFS{
	"game.odds": {Data: []byte("param need = 4 within 2..6\nrule hit { return d6 >= need }\nrule other { return d6 }\n" +
		"expect hit: P(result) = 50%\nexpect hit for each need: P(result) < 80%\nexpect other: mean(result) > 3\n")},
	"more/slip.odds": {Data: []byte("rule r { return d6 + }")},
	"log.csv":        {Data: []byte("Result,Remarks\nyes,=1+1\nno,\nyes,\n")},
	"tally.csv":      {Data: []byte("Result,Weight\nhit,23\nmiss,17\n")},
	"chances.csv":    {Data: []byte("Result,Chance\nhit,60\nmiss,40\n")},
	"thirds.csv":     {Data: []byte("Result,Weight\nhit,2\nmiss,1\n")},
}}

func writtenAs(t *testing.T, a *Answer, format reports.Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := a.Write(&out, reports.Options{Format: format}); err != nil || out.Len() == 0 {
		t.Fatalf("%s as %s: %d bytes, %v", a.Command, format, out.Len(), err)
	}
	return out.String()
}

func TestBalanceStudiesHaveEveryFormat(t *testing.T) {
	for want, r := range map[string]Request{
		`"status": "held", "value": 0.5`: {Study: "test", Targets: []string{"game.odds:hit"}},
		`"games": 3,`:                    {Study: "fit", Targets: []string{"game.odds:hit", "log.csv"}, Vary: []string{"need"}},
		`"need": 2`:                      {Study: "tune", Targets: []string{"game.odds:hit"}, Vary: []string{"need"}, Most: "P(result)", Exact: true},
	} {
		answer, err := balanced.Ask(t.Context(), r)
		if answer == nil {
			t.Fatal(err)
		}
		for _, format := range answer.Formats() {
			if got := strings.Join(strings.Fields(writtenAs(t, answer, format)), " "); format == reports.JSON && !strings.Contains(got, want) {
				t.Errorf("%s lacks %s: %s", r.Study, want, got)
			}
		}
	}
}

func TestATestFailsOnABrokenLineOrFile(t *testing.T) {
	answer, err := balanced.Ask(t.Context(), Request{Study: "test"})
	if _, placed := errors.AsType[rules.Problems](err); !placed || !strings.Contains(err.Error(), "game.odds:5:1: this is broken: with need=2") || !strings.Contains(err.Error(), "slip.odds:1:") {
		t.Errorf("got %v", err)
	}
	if got := writtenAs(t, answer, reports.Text); !strings.Contains(got, "3 expectations: 2 held and 1 broken") {
		t.Errorf("got %s", got)
	}
	if answer, err = balanced.Ask(t.Context(), Request{Study: "test", Targets: []string{"game.odds:other"}}); err != nil || !strings.Contains(writtenAs(t, answer, reports.Text), "1 expectation: 1 held") {
		t.Errorf("one rule's own expectation: %v", err)
	}
}

func TestAReportKeepsAndShowsExpectations(t *testing.T) {
	answer, err := balanced.Ask(t.Context(), Request{Study: "report", Targets: []string{"game.odds"}, Trials: 1000})
	if err != nil {
		t.Fatal(err)
	}
	data, _ := json.Marshal(answer.Results)
	again, err := sim.ReadResults(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(t.TempDir(), "report")
	if err := reports.WriteFolder(t.Context(), folder, again, reports.FolderOptions{}); err != nil {
		t.Fatal(err)
	}
	if page, _ := os.ReadFile(filepath.Join(folder, "index.html")); !bytes.Contains(page, []byte("line 5 of game.odds is broken")) || !bytes.Contains(page, []byte("mean(result) &gt; 3")) {
		t.Error("the report does not show the expectations")
	}
}

func TestCompareWarnsOfATallyGivenAsWeights(t *testing.T) {
	for table, warns := range map[string]bool{"tally.csv": true, "chances.csv": false} {
		answer, err := balanced.Ask(t.Context(), Request{Study: "compare", Targets: []string{"thirds.csv", table}, Exact: true})
		if err != nil {
			t.Fatal(err)
		}
		if got := writtenAs(t, answer, reports.Text); strings.Contains(got, "`tableodds fit`") != warns || strings.Contains(got, "weights in thirds.csv") {
			t.Errorf("%s: %s", table, got)
		}
	}
}

func TestASpreadsheetSaysHowChoicesWerePlayed(t *testing.T) {
	asker := Asker{FS: fstest.MapFS{
		"game.odds": {Data: []byte("param need = 4 within 2..6\nvariant easy { need = 2 }\n" +
			"rule hit aim most P(result) { return d6 + may(\"aim\", usually = false) >= need }\nexpect hit: P(result) > 50%\n")},
		"log.csv": {Data: []byte("Result\nyes\nno\n")},
	}}
	game := []string{"game.odds"}
	for _, r := range []Request{
		{Study: "run", Targets: game},
		{Study: "compare", Targets: game},
		{Study: "test", Targets: game},
		{Study: "sensitivity", Targets: game, Figures: []string{"P(result)"}},
		{Study: "chart", Targets: game, Sweeps: []string{"need"}},
		{Study: "tune", Targets: game, Vary: []string{"need"}, Most: "P(result)"},
		{Study: "fit", Targets: append(game, "log.csv")},
	} {
		r.Exact = true
		answer, err := asker.Ask(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		if got := writtenAs(t, answer, reports.CSV); !strings.Contains(got, "Played: best; the aim is most P(result)") {
			t.Errorf("%s gave %s", r.Study, got)
		}
	}
}
