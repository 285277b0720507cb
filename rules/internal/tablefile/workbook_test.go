package tablefile

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// formatted is a value under one of Excel's number formats, built in or written out.
type formatted struct {
	value  any
	format any
}

type worksheet struct {
	name, corner string
	hidden       bool
	rows         [][]any
}

func xlsx(t testing.TB, sheets ...worksheet) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file := excelize.NewFile() // its Sheet1 stays, empty
	defer file.Close()
	for _, sheet := range sheets {
		_, err := file.NewSheet(sheet.name)
		must(err)
		left, top, err := excelize.CellNameToCoordinates(sheet.corner)
		must(err)
		for y, row := range sheet.rows {
			for x, value := range row {
				at, err := excelize.CoordinatesToCellName(left+x, top+y)
				must(err)
				f, ok := value.(formatted)
				if !ok {
					must(file.SetCellValue(sheet.name, at, value))
					continue
				}
				style := &excelize.Style{}
				if custom, ok := f.format.(string); ok {
					style.CustomNumFmt = &custom
				} else {
					style.NumFmt = f.format.(int)
				}
				id, err := file.NewStyle(style)
				must(err)
				must(file.SetCellValue(sheet.name, at, f.value))
				must(file.SetCellStyle(sheet.name, at, at, id))
			}
		}
		must(file.SetSheetVisible(sheet.name, !sheet.hidden))
	}
	data, err := file.WriteToBuffer()
	must(err)
	return data.String()
}

func date(year int, month time.Month, day int, format any) formatted {
	return formatted{time.Date(year, month, day, 0, 0, 0, 0, time.UTC), format}
}

func TestWorkbooks(t *testing.T) {
	one := func(rows ...[]any) string { return xlsx(t, worksheet{name: "Table", corner: "B3", rows: rows}) }
	fire := worksheet{name: "Fire", corner: "A1", rows: [][]any{{"d6", "Result"}, {"1-4", "miss"}, {"5-6", "hit"}}}
	melee := worksheet{name: "Melee", corner: "A1", rows: [][]any{{"d2", "Hits"}, {1, 0}, {2, 3}}}
	draft := melee
	draft.hidden = true
	const dayMonth, monthYear, shortDate, percent = 16, 17, 14, 9
	for _, r := range []reading{
		{name: "plain", text: xlsx(t, fire), want: hitOrMiss},
		{name: "numbers", text: xlsx(t, melee), want: "d2; 1: #0; 2: #3"},
		{name: "hidden sheet", text: xlsx(t, draft, fire), want: hitOrMiss},
		{name: "named sheet", text: xlsx(t, melee, fire), options: Options{Part: "Fire"}, want: hitOrMiss},
		{name: "dates", text: one([]any{"d6", "R"}, []any{date(2025, 1, 4, dayMonth), "miss"}, []any{date(2025, 6, 5, shortDate), "hit"}), want: hitOrMiss, warning: "date"},
		{name: "dates shown as typed", text: one([]any{"d6", "R"}, []any{date(2025, 4, 1, "d-m"), "miss"}, []any{date(2025, 5, 6, "m.d"), "hit"}), want: hitOrMiss, warning: "date"},
		{name: "month and year", text: one([]any{"d100", "R"}, []any{date(1960, 1, 1, monthYear), "a"}, []any{"61-00", "b"}), want: "d100; 1-60: a; 61-100: b", warning: "date"},
		{name: "odds shown as typed", text: one([]any{"d6", date(2025, 1, 2, "m-d"), date(2025, 2, 1, "m-d")}, []any{"1-6", "a", "b"}), want: "d6 [1-2/2-1]; 1-6: a/b"},
		{name: "00", text: one([]any{"d100", "R"}, []any{"01-99", "a"}, []any{formatted{0, "00"}, "b"}), want: "d100; 1-99: a; 100: b"},
		{name: "thousands", text: one([]any{"d2", "Gold"}, []any{1, formatted{45000, 3}}, []any{2, formatted{1200, 4}}), want: "d2; 1: #45000; 2: #1200"},
		{name: "red for minus", text: one([]any{"d2", "Bonus"}, []any{1, formatted{-1, "0;[Red]0"}}, []any{2, 2}), want: "d2; 1: #-1; 2: #2"},
		{name: "shown in thousands", text: one([]any{"d2", "Gold"}, []any{1, formatted{2000, "0,"}}, []any{2, 5}), want: "d2; 1: #2000; 2: #5"},
		{name: "rounded weights", text: one([]any{"Name", "Weight"}, []any{"a", formatted{0.125, percent}}, []any{"b", formatted{0.875, percent}}), want: "d(8); 1: a; 2-8: b"},
		{name: "three decimals", text: one([]any{"Name", "Weight"}, []any{"a", 1.125}, []any{"b", 9}), want: "d(9); 1: a; 2-9: b"},
	} {
		r.check(t)
	}
	for want, text := range map[string]string{
		"2 tables (`Melee`, `Fire`)": xlsx(t, melee, fire),
		"3:9: the heading":           one([]any{"d6", date(2025, 1, 2, dayMonth), "1-1"}, []any{"1-6", "a", "b"}),
		"a date or time":             one([]any{"d6", formatted{62.0 / 1440, 20}, "1-1"}, []any{"1-6", "a", "b"}),
		"cannot read `2.5`":          one([]any{"d2", "R"}, []any{1, "a"}, []any{formatted{2.5, "0"}, "b"}),
		"shows `12` but holds":       one([]any{"d2", "Gold"}, []any{"1-2", formatted{12000, "0,"}}),
		"256 columns":                xlsx(t, worksheet{name: "Far", corner: "XFC1", rows: fire.rows}),
		"16 MB unzipped":             zipped(t, strings.Repeat(" ", maxUnzipped+1)),
		"is not an .xlsx":            zipped(t, "not a workbook"),
	} {
		if _, err := Read("a.xlsx", []byte(text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func zipped(t *testing.T, text string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	part, err := archive.Create("xl/worksheets/sheet1.xml")
	if err == nil {
		_, err = part.Write([]byte(text))
	}
	if err != nil || archive.Close() != nil {
		t.Fatal("cannot write the archive", err)
	}
	return data.String()
}
