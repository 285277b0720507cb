package reports_test

import (
	"bytes"
	"encoding/csv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim"
)

var (
	exactly   = sim.Options{Exact: true}
	simulated = sim.Options{Trials: 10_000, Seed: 1}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open gives the rules of a target, or of a file's text if it has more than one line.
func open(t testing.TB, source string) []*rules.Rule {
	t.Helper()
	var loader rules.Loader
	if !strings.Contains(source, "\n") {
		opened, err := loader.Open(source)
		must(t, err)
		return opened
	}
	file, err := loader.Parse("game.odds", []byte(source))
	must(t, err)
	return file.Rules
}

// run plays every variant of every rule, over any sweeps.
func run(t testing.TB, source string, options sim.Options, sweeps ...string) *sim.Results {
	t.Helper()
	results, err := sim.Sweep{Rules: open(t, source), Variants: []string{"all"}, Over: sweeps}.Run(t.Context(), options)
	must(t, err)
	return results
}

func write(t testing.TB, a *reports.Answer, o reports.Options) string {
	t.Helper()
	var out strings.Builder
	must(t, a.Write(&out, o))
	return out.String()
}

// words gives an answer as text, with each stretch of spaces and line ends made one space.
func words(t testing.TB, a *reports.Answer) string {
	t.Helper()
	return strings.Join(strings.Fields(write(t, a, reports.Options{})), " ")
}

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%.4000s", want, text)
		}
	}
}

// records reads an answer's CSV back, with each row's cells by their headings.
func records(t testing.TB, a *reports.Answer) []map[string]string {
	t.Helper()
	text := strings.TrimPrefix(write(t, a, reports.Options{Format: reports.CSV}), "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	var all []map[string]string
	for _, row := range rows[1:] {
		record := map[string]string{}
		for i, cell := range row {
			record[rows[0][i]] = cell
		}
		all = append(all, record)
	}
	return all
}

// elements parses a page as a browser would, and gives its elements by tag.
func elements(t testing.TB, page string) map[string][]*html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	must(t, err)
	byTag := map[string][]*html.Node{}
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			byTag[n.Data] = append(byTag[n.Data], n)
		}
	}
	return byTag
}

func textOf(n *html.Node) string {
	var b strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			b.WriteString(d.Data)
		}
	}
	return b.String()
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// readFolder gives every file under dir, by its path from there.
func readFolder(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func report(t testing.TB, r *sim.Results, o reports.FolderOptions) (dir string, files map[string]string) {
	t.Helper()
	dir = t.TempDir()
	must(t, reports.WriteFolder(t.Context(), dir, r, o))
	return dir, readFolder(t, dir)
}

func reread(t testing.TB, saved string) *sim.Results {
	t.Helper()
	r, err := sim.ReadResults(bytes.NewBufferString(saved))
	must(t, err)
	return r
}

const leader = "../sim/testdata/leader.odds"
