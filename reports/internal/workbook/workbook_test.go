package workbook

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tableodds/tableodds/reports/internal/doc"
)

func holding(tables ...*doc.Table) *doc.Document {
	return &doc.Document{
		Title: "Odds", Facts: []doc.Fact{{Name: "Method", Value: "simulated, seed 1"}},
		Sections: []doc.Section{{Tables: tables}},
	}
}

func column(cells ...doc.Cell) *doc.Table {
	t := &doc.Table{Title: "odds", Columns: []doc.Column{{Title: "=heading"}}}
	for _, c := range cells {
		t.Rows = append(t.Rows, []doc.Cell{c})
	}
	return t
}

func packed(t *testing.T, d *doc.Document) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := Write(&b, d); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, file []byte) *excelize.File {
	f := must(excelize.OpenReader(bytes.NewReader(file)))
	t.Cleanup(func() { f.Close() })
	return f
}

func firstSheetXML(file []byte) string {
	archive := must(zip.NewReader(bytes.NewReader(file), int64(len(file))))
	return string(must(io.ReadAll(must(archive.Open("xl/worksheets/sheet1.xml")))))
}

func TestWordsStayText(t *testing.T) {
	words := []string{"=1+1", "+1 Attack", "-2", "@a", "</script>", "a|b", "blessé", "2–5", "1/2", "007", "TRUE", " a ", "_x0041_", "戦🎲"}
	var cells []doc.Cell
	for _, w := range words {
		cells = append(cells, doc.Text(w))
	}
	file := packed(t, holding(column(append(cells, doc.Text("a\x00\x1b\n"))...)))
	f := open(t, file)
	for i, want := range slices.Concat([]string{"=heading"}, words, []string{`a\x00\x1b\n`}) {
		at := cellName(0, i)
		if got := must(f.GetCellValue("odds", at)); got != want {
			t.Errorf("%s holds %q, want %q", at, got, want)
		}
		kind, style := must(f.GetCellType("odds", at)), must(f.GetStyle(must(f.GetCellStyle("odds", at))))
		if kind != excelize.CellTypeInlineString && kind != excelize.CellTypeSharedString || style.NumFmt != 49 {
			t.Errorf("%q has type %v and format %d, not text", want, kind, style.NumFmt)
		}
	}
	if strings.Contains(firstSheetXML(file), "<f>") {
		t.Error("the sheet has a formula")
	}
}

func TestFiguresAreNumbers(t *testing.T) {
	for _, c := range []struct {
		cell          doc.Cell
		stored, shown string
	}{
		{doc.Cell{Kind: doc.Chance, Text: "22.9%", Value: 0.229145, Decimals: 1}, "0.229145", "22.9%"},
		{doc.Cell{Kind: doc.Chance, Text: "0.229145", Value: 0.229145, Decimals: 2}, "0.229145", "22.91%"},
		{doc.Cell{Kind: doc.Chance, Text: "0.002%", Value: 0.00002, Decimals: 1}, "0.00002", "0.002%"},
		{doc.Cell{Kind: doc.Chance, Text: "1.8e-8%", Value: 1.8e-10, Decimals: 4}, "0.00000000018", "1.80E-10"},
		{doc.Cell{Kind: doc.Chance, Text: "1 in 6.4", Value: 0.15625}, "6.4", "1 in 6.4"},
		{doc.Cell{Kind: doc.Chance, Text: "never"}, "never", "never"},
		{doc.Cell{Kind: doc.Number, Text: "3.50", Value: 3.5012, Decimals: 2}, "3.5012", "3.50"},
		{doc.Cell{Kind: doc.Number, Text: "3.5012345", Value: 3.5012345, Decimals: 2}, "3.5012345", "3.50"},
		{doc.Cell{Kind: doc.Number, Text: "0.000012", Value: 0.000012, Decimals: 4}, "0.000012", "1.20E-05"},
		{doc.Cell{Kind: doc.Number, Text: "∞", Value: math.Inf(1)}, "∞", "∞"},
		{doc.Cell{Kind: doc.Whole, Text: "-12", Value: -12}, "-12", "-12"},
		{doc.Cell{Kind: doc.Whole, Text: "9007199254740993", Value: 9007199254740993}, "9007199254740993", "9007199254740993"},
		{doc.Cell{Kind: doc.Flag, Text: "true"}, "1", "TRUE"},
	} {
		f := open(t, packed(t, holding(column(c.cell))))
		stored, shown := must(f.GetCellValue("odds", "A2", excelize.Options{RawCellValue: true})), must(f.GetCellValue("odds", "A2"))
		if stored != c.stored || shown != c.shown {
			t.Errorf("%+v is stored as %s and shown as %s, want %s and %s", c.cell, stored, shown, c.stored, c.shown)
		}
	}
}

func TestAnUnseenChanceShowsItsBound(t *testing.T) {
	f := open(t, packed(t, holding(column(doc.Cell{Kind: doc.Chance, Text: "<0.0004%"}, doc.Cell{Kind: doc.Chance, Text: ">99.6%", Value: 1}))))
	for at, want := range map[string]string{"A2": `0 [<0.000004]"<0.0004%";0.0000%`, "A3": `1 [>0.996]">99.6%";0.0%`} {
		style := must(f.GetStyle(must(f.GetCellStyle("odds", at))))
		if got := must(f.GetCellValue("odds", at, excelize.Options{RawCellValue: true})) + " " + *style.CustomNumFmt; got != want {
			t.Errorf("%s has number and format %s, want %s", at, got, want)
		}
	}
}

func oddsGrid(title string) *doc.Table {
	chance := func(p float64) doc.Cell { return doc.Cell{Kind: doc.Chance, Text: fmt.Sprint(100*p, "%"), Value: p} }
	return &doc.Table{
		Title: title, Over: "defence", Keys: 1, Heat: true, Notes: []string{"Good to ±1%."},
		Columns: []doc.Column{{Title: "strength"}, {Title: "3", Right: true}, {Title: "4", Right: true}},
		Rows:    [][]doc.Cell{{doc.Text("low"), chance(0.5), chance(0.25)}, {doc.Text("high"), chance(0.75), chance(0.5)}},
	}
}

func TestAGridHasAColourScaleOverItsFigures(t *testing.T) {
	f := open(t, packed(t, holding(oddsGrid("P(wound)"))))
	want := `[["" "defence"] ["strength" "3" "4"] ["low" "50%" "25%"] ["high" "75%" "50%"]]`
	if got := fmt.Sprintf("%q", must(f.GetRows("P(wound)"))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if kind := must(f.GetCellType("P(wound)", "B2")); kind != excelize.CellTypeUnset {
		t.Errorf("the heading 3 has type %v, not a plain number", kind)
	}
	if scales := must(f.GetConditionalFormats("P(wound)")); len(scales["B3:C4"]) != 1 || scales["B3:C4"][0].Type != "3_color_scale" {
		t.Errorf("the colour scales are %+v", scales)
	}
	if about := fmt.Sprint(must(f.GetRows(aboutSheet))); !strings.Contains(about, "seed 1") || !strings.Contains(about, "Good to ±1%.") {
		t.Errorf("the last sheet says %s", about)
	}
}

func TestSheetsGetLegalNamesAndTheSameBytes(t *testing.T) {
	long := `P(result == "a/b" and alive[1] * 2 > 3?)`
	var tables []*doc.Table
	for _, title := range []string{long, long, "Odds", "odds", "'", "History", "About", strings.Repeat("🎲", 40)} {
		tables = append(tables, oddsGrid(title))
	}
	file := packed(t, holding(tables...))
	f := open(t, file)
	want := []string{
		`P(result == "a b" and alive(1)`, `P(result == "a b" and alive(1 2`, "Odds", "odds 2", "Odds 3", "History 2", "About",
		strings.Repeat("🎲", 15), "About 2",
	}
	if got := f.GetSheetList(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !strings.Contains(fmt.Sprint(must(f.GetRows("About 2"))), long) {
		t.Error("the whole title is nowhere to be found")
	}
	for range 3 {
		if !bytes.Equal(file, packed(t, holding(tables...))) {
			t.Fatal("two runs differ")
		}
	}
}

func TestWhatASheetCannotHoldIsNotLost(t *testing.T) {
	var b bytes.Buffer
	if err := write(&b, holding(column(doc.Text("a"), doc.Text("b"), doc.Text("c"))), 2); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(must(open(t, b.Bytes()).GetRows("odds 2"))); got != "[[=heading] [c]]" {
		t.Errorf("the second sheet holds %s", got)
	}
	for _, table := range []*doc.Table{
		column(doc.Text(strings.Repeat("a", excelize.TotalCellChars+1))),
		{Columns: make([]doc.Column, excelize.MaxColumns+1)},
	} {
		if err := Write(io.Discard, holding(table)); err == nil || !strings.Contains(err.Error(), "write it as CSV") {
			t.Errorf("got %v", err)
		}
	}
}
