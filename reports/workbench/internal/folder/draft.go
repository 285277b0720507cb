package folder

import (
	"io/fs"
	"path"
	"strings"
	"time"
)

// A Draft is the editor's text for a file, saved or not.
type Draft struct {
	Name string
	Text string
}

// FS is the folder as the rule loader sees it: with the drafts in place of their files.
func (f *Folder) FS(drafts ...Draft) fs.FS { return view{f, drafts} }

type view struct {
	folder *Folder
	drafts []Draft
}

func (v view) Open(name string) (fs.File, error) {
	for _, draft := range v.drafts {
		if draft.Name == name && Allowed(name) {
			return draftFile{strings.NewReader(draft.Text), path.Base(name)}, nil
		}
	}
	// The loader tries a catalogue name as a file first, and must be told that there is none.
	if fs.ValidPath(name) && path.Ext(name) == "" {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	file, err := v.folder.open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// draftFile is both an fs.File and its own fs.FileInfo.
type draftFile struct {
	*strings.Reader
	name string
}

func (d draftFile) Stat() (fs.FileInfo, error) { return d, nil }
func (d draftFile) Close() error               { return nil }
func (d draftFile) Name() string               { return d.name }
func (d draftFile) Mode() fs.FileMode          { return 0o444 }
func (d draftFile) ModTime() time.Time         { return time.Time{} }
func (d draftFile) IsDir() bool                { return false }
func (d draftFile) Sys() any                   { return nil }
