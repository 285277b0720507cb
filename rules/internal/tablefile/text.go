package tablefile

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// pattern compiles on first use, so that a run with no table file pays nothing.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// decode turns UTF-8, UTF-16 or Windows-1252 into UTF-8 with \n line ends.
func decode(data []byte) (string, *Problem) {
	if order, ok := utf16Order(data); ok {
		decoded, err := utf.UTF16(order, utf.UseBOM).NewDecoder().Bytes(data)
		if err != nil || len(data)%2 != 0 {
			return "", fileProblem("this UTF-16 file is damaged; save it again as UTF-8")
		}
		data = decoded
	}
	data = bytes.TrimRight(data, "\x00\x1a") // padding, and DOS's end-of-file mark
	if bytes.IndexByte(data, 0) >= 0 {
		return "", fileProblem("this is not a text file; save the table as CSV in UTF-8, or as .xlsx")
	}
	// Byte by byte, since a row pasted in from another program may be in the other encoding.
	var text strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		if r != '\ufeff' {
			text.WriteRune(r)
		}
		data = data[size:]
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text.String()), nil
}

// utf16Order knows UTF-16 by its mark, or by the zero half of each plain letter.
func utf16Order(data []byte) (utf.Endianness, bool) {
	var zeros [2]int
	for i, b := range data {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return utf.LittleEndian, true
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return utf.BigEndian, true
	case zeros[1] > len(data)/8+4*zeros[0]:
		return utf.LittleEndian, true
	}
	return utf.BigEndian, zeros[0] > len(data)/8+4*zeros[1]
}

var bold = pattern(`\*\*(\S|\S.*?\S)\*\*`)

// tidy removes from a cell what its writer did not mean as text.
func tidy(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\u200b', r == '\u00ad', r == '\u2060':
			return -1
		case r != '\u3000' && unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, text)
	if strings.Contains(text, "**") {
		text = bold().ReplaceAllString(text, "$1")
	}
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200e' || r == '\u200f' })
	// ="2-5" is how exports stop a spreadsheet from making a date.
	if inner, ok := strings.CutPrefix(text, `="`); ok && strings.Count(inner, `"`) == 1 && strings.HasSuffix(inner, `"`) {
		text = strings.TrimSpace(inner[:len(inner)-1])
	}
	return norm.NFC.String(text)
}

// fold gives the one spelling in which keys, dice and headings are recognised.
func fold(text string) string {
	text = strings.Map(func(r rune) rune {
		if r == '−' || unicode.Is(unicode.Pd, r) {
			return '-'
		}
		return unicode.ToLower(r)
	}, width.Fold.String(text))
	return strings.Join(strings.Fields(text), " ")
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func clip(text string, most int) string {
	for i := range text {
		if most == 0 {
			return text[:i] + "…"
		}
		most--
	}
	return text
}

// quote shows a cell in a message.
func quote(text string) string {
	return "`" + strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, clip(text, 60)) + "`"
}
