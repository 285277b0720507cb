// Package canvastest has the checks that tests make of every drawing.
package canvastest

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"testing"

	"github.com/tableodds/tableodds/reports/internal/canvas"
)

// CheckLayout fails the test if anything strays off the sheet or two labels touch.
func CheckLayout(t testing.TB, s *canvas.Sheet) {
	t.Helper()
	inside := func(b canvas.Box) bool { // and so not NaN
		return b.Left >= 0 && b.Top >= 0 && b.Right <= s.Width && b.Bottom <= s.Height
	}
	if !inside(s.Ink()) {
		t.Errorf("shapes cover %+v of a sheet of %g × %g", s.Ink(), s.Width, s.Height)
	}
	labels := s.Labels()
	boxes := make([]canvas.Box, len(labels))
	for i, l := range labels {
		if boxes[i] = l.Box(); !inside(boxes[i]) {
			t.Errorf("%q covers %+v of a sheet of %g × %g", l.Text(), boxes[i], s.Width, s.Height)
		}
		for j, other := range boxes[:i] {
			if other.Overlaps(boxes[i]) {
				t.Errorf("%q at %+v overlaps %q at %+v", l.Text(), boxes[i], labels[j].Text(), other)
				return
			}
		}
	}
}

// SVGTexts parses an SVG strictly and returns what each of its text elements says.
func SVGTexts(t testing.TB, svg []byte) []string {
	t.Helper()
	var texts []string
	inText := false
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatalf("the SVG is not valid XML: %v", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == "text" {
				inText, texts = true, append(texts, "")
			}
		case xml.EndElement:
			inText = inText && token.Name.Local != "text"
		case xml.CharData:
			if inText {
				texts[len(texts)-1] += string(token)
			}
		}
	}
}

// PDFText is what Poppler reads in a PDF, with a form feed after each page. The test is skipped if
// pdftotext is not installed.
func PDFText(t testing.TB, pdf []byte) string {
	t.Helper()
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext (poppler-utils) is not installed")
	}
	var complaints bytes.Buffer
	cmd := exec.Command("pdftotext", "-layout", "-enc", "UTF-8", "-", "-")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(pdf), &complaints
	text, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("pdftotext: %v: %s", err, &complaints)
	}
	return string(text)
}
