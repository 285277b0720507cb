package reports

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tableodds/tableodds/reports/internal/booklet"
	"github.com/tableodds/tableodds/reports/internal/canvas"
	"github.com/tableodds/tableodds/reports/internal/chart"
	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/reports/internal/workbook"
	"github.com/tableodds/tableodds/sim"
)

func writeWorkbook(w io.Writer, d *doc.Document) error { return workbook.Write(w, d) }

func writeBooklet(ctx context.Context, w io.Writer, d *doc.Document, warn func(string)) error {
	return booklet.Write(ctx, w, d, Options{Warn: warn}.warn)
}

// writePicture writes a chart as PNG, SVG or PDF.
func writePicture(w io.Writer, c chart.Chart, o Options) error {
	sheet := c.Draw()
	if o.Format == SVG { // which keeps every character, for the viewer's fonts to draw
		return sheet.WriteSVG(w)
	}
	if message := canvas.MissingWarning(sheet.Missing()); message != "" {
		o.warn(message)
	}
	if o.Format == PDF {
		return sheet.WritePDF(w)
	}
	const legibleDPI = 100
	if dpi := sheet.DPI(); dpi < legibleDPI {
		o.warn(fmt.Sprintf("this picture is so large that a PNG has only %d dots to the inch; use SVG or PDF, or draw less at once", dpi))
	}
	return sheet.WritePNG(w)
}

// checkPlot refuses a picture that the answer does not have.
func checkPlot(noun string, o Options, offered ...Plot) error {
	for _, p := range append(offered, Automatic) {
		if o.Plot == p {
			return nil
		}
	}
	if len(offered) == 0 {
		return fmt.Errorf("%s has only one picture, so it cannot be drawn as %q", noun, o.Plot)
	}
	return fmt.Errorf("%s cannot be drawn as %q; choose %s", noun, o.Plot, choices(offered))
}

// smallPrint is what a picture must carry with it once it is pasted somewhere else.
func smallPrint(h *sim.Header, assumptions []sim.Assumption, more ...string) string {
	how := "Exact odds"
	if h.Method != sim.Exact {
		how = "S" + strings.TrimPrefix(method(h), "s")
	}
	parts := append(more, how+".")
	if len(assumptions) > 0 {
		values := make([]string, len(assumptions))
		for i, a := range assumptions {
			values[i] = strings.TrimSuffix(a.Name+" = "+a.Value, " = ")
		}
		parts = append(parts, "Assumed: "+strings.Join(values, ", ")+".")
	}
	const mostWarnings = 2
	notes := runNotes(h)
	for _, n := range notes[:min(len(notes), mostWarnings)] {
		parts = append(parts, n.String())
	}
	if len(notes) > mostWarnings {
		parts = append(parts, "The tables have "+plural(len(notes)-mostWarnings, "more warning")+".")
	}
	return sentences(parts...)
}

// assumedBy lists what some cases assume, without the value where they differ on it.
func assumedBy(cases []*sim.Result) []sim.Assumption {
	var all []sim.Assumption
	for _, r := range cases {
		for _, a := range r.Assumptions {
			if i := slices.IndexFunc(all, func(b sim.Assumption) bool { return a.Name == b.Name }); i < 0 {
				all = append(all, a)
			} else if all[i].Value != a.Value {
				all[i].Value = ""
			}
		}
	}
	return all
}

// subjectLine names a case under a chart's title.
func subjectLine(s *sim.Subject) string {
	parts := []string{s.Rule}
	if s.Variant != "" && s.Variant != "base" {
		parts = append(parts, s.Variant)
	}
	if len(s.Set) > 0 {
		parts = append(parts, settingsText(s.Set))
	}
	return joinNonEmpty(parts...)
}

func joinNonEmpty(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}

// chartPen writes chances to a tenth of a percent, or as near to that as their intervals allow.
var chartPen = pen{decimals: 1}

// plotted gives a quantity as a chart takes it.
func (p pen) plotted(q quantity) chart.Estimate {
	e := estimateOf(q.Estimate)
	e.Text = p.cell(q).Text
	return e
}

// estimateOf is a value and its interval, with no text.
func estimateOf(e sim.Estimate) chart.Estimate {
	switch {
	case e.Undefined:
		return chart.Unknown("")
	case e.CI == nil:
		return chart.Exactly(e.Value, "")
	}
	return chart.Estimate{Value: e.Value, Low: e.CI.Low, High: e.CI.High}
}

// briefly is plotted for a crowd of figures, among which a very small chance needs no digits of its own.
func briefly(q quantity) chart.Estimate {
	const edge = 0.001
	e := chartPen.plotted(q)
	switch {
	case !q.chance || q.Undefined || e.Text == "0%" || e.Text == "100%":
	case e.High < edge:
		e.Text = "<0.1%"
	case e.Low > 1-edge:
		e.Text = ">99.9%"
	default:
		if _, decimals, _ := strings.Cut(e.Text, "."); len(decimals) > len("0%") && !q.unseen() && !q.unfailing() {
			e.Text = fmt.Sprintf("%.1f%%", 100*min(max(e.Value, edge), 1-edge))
		}
	}
	return e
}
