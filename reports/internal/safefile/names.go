package safefile

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// longestName leaves room for the folder within the 260 characters that Windows allows a path.
const longestName = 80

// Names hands out names that are safe as a file's on every system, and as a link's. They are in
// lower-case ASCII, so they stay distinct on a disk that ignores case or normalises accents.
// The zero value is ready to use.
type Names struct{ uses map[string]int }

var deviceName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`) })

// For gives a name like title that it has not given before.
func (n *Names) For(title string) string {
	var b strings.Builder
	for _, r := range norm.NFD.String(strings.ToLower(title)) {
		switch {
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9', r == '_':
			b.WriteRune(r)
		case !unicode.Is(unicode.Mn, r) && b.Len() > 0 && !strings.HasSuffix(b.String(), "-"):
			b.WriteByte('-')
		}
	}
	stem := b.String()
	stem = strings.Trim(stem[max(0, len(stem)-longestName):], "-") // the end of a path says the most
	if stem == "" || deviceName().MatchString(stem) {
		stem = strings.TrimSuffix("odds-"+stem, "-")
	}
	if n.uses == nil {
		n.uses = map[string]int{}
	}
	name := stem
	for n.uses[name] > 0 {
		n.uses[stem]++
		name = stem + "-" + strconv.Itoa(n.uses[stem])
	}
	n.uses[name]++
	return name
}
