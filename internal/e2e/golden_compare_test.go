package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// An object is a JSON object.
type object = map[string]any

// differences names each place where got is not what is wanted. Only a field that want lacks is let through.
func differences(place string, want, got any) (found []string) {
	wantObject, wantsObject := want.(object)
	gotObject, isObject := got.(object)
	if wantsObject && isObject {
		for _, key := range slices.Sorted(maps.Keys(wantObject)) {
			value, has := gotObject[key]
			if !has {
				found = append(found, difference(place+"/"+key, oneLine(wantObject[key]), "no such field"))
				continue
			}
			found = append(found, differences(place+"/"+key, wantObject[key], value)...)
		}
		return found
	}
	wantList, wantsList := want.([]any)
	gotList, isList := got.([]any)
	if wantsList && isList && len(wantList) == len(gotList) {
		for i := range wantList {
			found = append(found, differences(fmt.Sprint(place, "/", i), wantList[i], gotList[i])...)
		}
		return found
	}
	if reworded.Replace(oneLine(want)) == reworded.Replace(oneLine(got)) {
		return nil
	}
	return []string{difference(place, oneLine(want), oneLine(got))}
}

func difference(place, want, got string) string {
	return fmt.Sprintf("%s:\n\twant %.1500s\n\tgot  %.1500s", place, want, got)
}

func oneLine(value any) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(line.String(), "\n")
}

func digest(value any) string {
	sum := sha256.Sum256([]byte(oneLine(value)))
	return fmt.Sprintf("digest %x", sum[:8])
}

// layOut writes JSON with a line for each row, column and request, so that one is easy to find and edit.
func layOut(value any, indent string) string {
	short := oneLine(value)
	if len(short) <= 130 {
		return short
	}
	inner := indent + "\t"
	var lines []string
	switch value := value.(type) {
	case object:
		if _, isRow := value["p_accept"]; isRow && len(short) < 800 {
			return short
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			lines = append(lines, inner+oneLine(key)+": "+layOut(value[key], inner))
		}
		return "{\n" + strings.Join(lines, ",\n") + "\n" + indent + "}"
	case []any:
		if len(short)/len(value) < 50 {
			return short
		}
		for _, item := range value {
			lines = append(lines, inner+layOut(item, inner))
		}
		return "[\n" + strings.Join(lines, ",\n") + "\n" + indent + "]"
	}
	return short
}
