package tablefile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// FuzzRead checks that any file gives either a problem with a place, or a table that keeps its promises.
func FuzzRead(f *testing.F) {
	formats := []string{".csv", ".md", ".json", ".xlsx"}
	samples, _ := filepath.Glob("testdata/*.*")
	for _, name := range samples {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, uint8(max(slices.Index(formats, filepath.Ext(name)), 0)), "")
	}
	f.Add([]byte("Roll,1-4,5+\nResult,\"a\",b\n"), uint8(0), "d6 + bonus")
	f.Add([]byte(",d6 from,to,R\n0,1,4,a\n1,else,,b\n"), uint8(0), "")
	f.Add([]byte(xlsx(f, worksheet{name: "A", corner: "A1", rows: [][]any{{"d2", "R"}, {date(2025, 1, 2, 16), "a"}}})), uint8(3), "")
	f.Fuzz(func(t *testing.T, data []byte, format uint8, dice string) {
		table, err := Read("a"+formats[int(format)%len(formats)], data, Options{Dice: dice})
		if err != nil {
			if problem, ok := errors.AsType[*Problem](err); !ok || problem.Line < 1 || problem.Column < 1 {
				t.Fatalf("no place in %v", err)
			}
			return
		}
		var spans []Span
		for _, row := range table.Rows {
			if len(row.Results) != max(len(table.Columns), 1) || row.Line < 1 || row.Line > len(table.Lines) {
				t.Fatalf("bad row %+v in %s", row, sketch(table))
			}
			spans = append(spans, row.Keys...)
		}
		slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Low, b.Low) })
		for i, span := range spans {
			if span.High < span.Low || i > 0 && span.Low <= spans[i-1].High {
				t.Fatalf("bad keys in %s", sketch(table))
			}
		}
		if table.Dice == "" || len(spans) == 0 {
			t.Fatalf("nothing to roll in %s", sketch(table))
		}
	})
}
