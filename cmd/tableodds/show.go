package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tableodds/tableodds/rules"
)

func showCommand() command {
	return command{
		name: "show", operands: "TARGET",
		summary: "print a built-in file, to copy and change",
		about: `Prints the text of the file that a target is in, to read, or to copy and
change.`,
		examples: []string{"leaders/die_of_death", "leaders/die_of_death > my_game.odds"},
		define: func(flags *pflag.FlagSet) action {
			var loader rules.Loader
			diceFlag(flags, &loader)
			return func(_ context.Context, c *console, targets []string) error {
				if len(targets) != 1 {
					return usagef("`show` takes one target, such as leaders/die_of_death; `tableodds list` names them")
				}
				file, err := fileOf(&loader, targets[0])
				if err != nil {
					return err
				}
				text := strings.TrimSuffix(file.Text, "\n") + "\n"
				if c.terminal {
					text = printable(strings.ReplaceAll(text, "\r\n", "\n"))
				}
				return c.print(text)
			}
		},
	}
}

// fileOf finds the one file that a target names or is in, even if it has no rule that can be run.
func fileOf(loader *rules.Loader, target string) (*rules.File, error) {
	if info, err := os.Stat(target); err == nil && !info.IsDir() || slices.Contains(rules.Catalogue(), target) {
		return loader.Load(target)
	}
	opened, err := loader.Open(target)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, rule := range opened {
		names = append(names, rule.File.Name)
	}
	if names = slices.Compact(names); len(names) > 1 {
		return nil, usagef("%s is a folder; name one of its files:\n  %s", target, strings.Join(names, "\n  "))
	}
	return opened[0].File, nil
}
