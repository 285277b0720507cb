package folder

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

// Text is a file as the editor shows it: UTF-8 with plain line ends.
func Text(data []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(decode(data))
}

func decode(data []byte) string {
	unmarked := unicode.UTF8.NewDecoder()
	switch {
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case !utf8.Valid(data):
		unmarked = charmap.Windows1252.NewDecoder()
	}
	// These decoders replace what they cannot read, so there is no error to handle.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unmarked), data)
	return string(text)
}

// encodeLike gives text the line ends of the file that it replaces. It is always
// UTF-8, and is marked as such unless the old file was plain UTF-8 too: without
// the mark, a spreadsheet would go on reading it in the old encoding.
func encodeLike(old []byte, text string) []byte {
	oldText := decode(old)
	if strings.Contains(oldText, "\r\n") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	if !bytes.Equal(old, []byte(oldText)) {
		text = byteOrderMark + text
	}
	return []byte(text)
}
