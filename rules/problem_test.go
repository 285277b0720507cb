package rules

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

var expectation = regexp.MustCompile(`^[^#].*### (?:(\d+): )?(warning: )?(.*)$`)

// TestProblems reads files that have each expected message on the offending line.
func TestProblems(t *testing.T) {
	for name, chunk := range problemChunks(t) {
		t.Run(name, func(t *testing.T) {
			var found Problems
			file, err := (&Loader{FS: fstest.MapFS{}}).Parse("test.odds", []byte(chunk))
			if err == nil {
				found = file.Warnings
			} else if !errors.As(err, &found) {
				t.Fatal(err)
			}
			for i, line := range strings.Split(chunk, "\n") {
				onLine := slices.DeleteFunc(slices.Clone(found), func(p *Problem) bool { return p.Line != i+1 })
				want := expectation.FindStringSubmatch(line)
				switch {
				case want == nil && len(onLine) > 0:
					t.Errorf("unexpected: %v", onLine)
				case want != nil && !slices.ContainsFunc(onLine, func(p *Problem) bool {
					return strings.Contains(p.Message, want[3]) && p.Warning == (want[2] != "") && (want[1] == "" || want[1] == strconv.Itoa(p.Column))
				}):
					t.Errorf("%s\ngot: %v", line, onLine)
				}
			}
		})
	}
}

func problemChunks(t testing.TB) map[string]string {
	names, _ := filepath.Glob("testdata/problems/*.odds")
	chunks := map[string]string{}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for i, chunk := range regexp.MustCompile(`-----\r?\n`).Split(string(text), -1) {
			chunks[filepath.Base(name)+strconv.Itoa(i+1)] = strings.ReplaceAll(chunk, "\r", "")
		}
	}
	if len(chunks) == 0 {
		t.Fatal("no files of problems")
	}
	return chunks
}

func TestProblemText(t *testing.T) {
	for source, want := range map[string]string{
		"rule a(wounds = 1) {\n\treturn wonds\n}": "test.odds:2:9: no name `wonds`; did you mean `wounds`?\n   return wonds\n          ^",
		"rule 戦い { return x }":                    "test.odds:1:18: no name `x`\n  rule 戦い { return x }\n                     ^",
		"rule a { return \"\x1b[2J\" + 1 }":       "test.odds:1:17: each side of `+` must be a number, but this is a label\n  rule a { return \"\ufffd[2J\" + 1 }\n                  ^",
	} {
		if _, err := new(Loader).Parse("test.odds", []byte(source)); err == nil || err.Error() != want {
			t.Errorf("got\n%v\nwant\n%s", err, want)
		}
	}
	_, err := new(Loader).Parse("test.odds", []byte("rule a { return "+strings.Repeat("1 + ", 5000)+"x }"))
	if err == nil || len(err.Error()) > 400 {
		t.Errorf("a long line should be cut round the caret; got %.500v", err)
	}
}
