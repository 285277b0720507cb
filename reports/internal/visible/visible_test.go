package visible

import "testing"

func TestText(t *testing.T) {
	for raw, want := range map[string]string{
		"blessé 2–5 </script> 龍": "blessé 2–5 </script> 龍",
		"👩\u200d🚀":               "👩\u200d🚀",
		"\x1b[2J\a\x00\x7f":      `\x1b[2J\x07\x00\x7f`,
		"a\tb\r\n":               `a\tb\r\n`,
		"\u009b\u202e\u2028":     `\u009b\u202e\u2028`,
		"caf\xe9 \ufffd":         `caf\xe9` + " \ufffd",
	} {
		if got := Text(raw); got != want {
			t.Errorf("Text(%q) = %q, want %q", raw, got, want)
		}
	}
}
