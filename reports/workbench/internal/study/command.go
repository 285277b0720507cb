package study

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tableodds/tableodds/sim"
)

// command words the question as a command line, to be run in the folder. Defaults are left out.
func (q Question) command(v view, targets []string) string {
	words := []string{"tableodds", v.command}
	for _, target := range targets {
		if strings.HasPrefix(target, "-") {
			target = "./" + target
		}
		words = append(words, target)
	}
	flag := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, name, value)
			}
		}
	}

	if !slices.Equal(q.Variants, []string{"base"}) {
		flag("--variant", q.Variants...)
	}
	for _, set := range q.Set {
		flag("--set", set.Name+"="+set.Value)
	}
	if v.command == "tune" {
		flag("--vary", q.Sweeps...)
	} else {
		flag("--sweep", q.Sweeps...)
	}
	flag("--figure", q.Figure)
	flag("--against", q.Against)
	flag("--goal", q.Goals...)
	flag("--where", q.Where)
	flag("--plot-kind", string(v.plot))
	if q.OneIn {
		words = append(words, "--one-in")
	}
	if q.Seed != sim.DefaultSeed {
		flag("--seed", strconv.FormatUint(q.Seed, 10))
	}
	if q.Exact {
		words = append(words, "--exact")
	} else if q.Trials != sim.DefaultTrials {
		flag("-n", strconv.FormatInt(q.Trials, 10))
	}

	for i, word := range words {
		words[i] = quote(word, runtime.GOOS)
	}
	return strings.Join(words, " ")
}

// quote keeps a word whole in the system's usual shell: PowerShell on Windows, else a POSIX one.
func quote(word, system string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=./:", r)
	}
	switch {
	case !strings.ContainsFunc(word, special):
		return word
	case system == "windows":
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
