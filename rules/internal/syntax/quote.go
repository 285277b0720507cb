package syntax

import (
	"strings"
	"unicode/utf8"
)

// Quote writes a label as a rule file would. A quote inside it is doubled, as in a spreadsheet.
func Quote(label string) string {
	return `"` + strings.ReplaceAll(label, `"`, `""`) + `"`
}

// IsQuoted reports whether text starts and ends as a label in a rule file does.
func IsQuoted(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text[size:])
	return isQuote(first) && isQuote(last)
}

func isQuote(r rune) bool { return strings.ContainsRune(`"“”„‟`, r) }
