package restapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"sloop/cmd/internal/dump"
	"sloop/compat/unit"
)

// object is a request's query, its body or a part of that. Reading a field takes it out,
// so that what is left at the end can be reported. Paths are dotted, as in "max.jobs.active".
type object struct {
	*exchange
	// place is where it lies in the request, as in "#/job/".
	place  string
	fields map[string]any
}

// infinite is the text of a number that has no bound.
const infinite = "INFINITE"

func (x *exchange) newObject(place string, fields map[string]any) *object {
	o := &object{x, place, fields}
	x.objects = append(x.objects, o)
	return o
}

func (o *object) find(path string) (holder map[string]any, key string) {
	holder = o.fields
	for {
		key, rest, deeper := strings.Cut(path, ".")
		if !deeper {
			return holder, key
		}
		holder, _ = holder[key].(map[string]any)
		path = rest
	}
}

func (o *object) peek(path string) any {
	holder, key := o.find(path)
	return holder[key]
}

func (o *object) take(path string) any {
	holder, key := o.find(path)
	defer delete(holder, key)
	return holder[key]
}

func (o *object) mistake(path string, value any) {
	text, _ := json.Marshal(value) // it came as JSON
	o.failWith(errConversion, fmt.Sprintf("%s%s cannot be %.200s", o.place, path, text))
}

// text is any value as a command's argument spells it. A field that is missing, null or not set is not given.
func (o *object) text(path string) (text string, given bool) {
	value := o.take(path)
	items, ok := spell(value)
	if !ok {
		o.mistake(path, value)
	}
	return strings.Join(items, ","), items != nil
}

func (o *object) word(path string) string {
	text, _ := o.text(path)
	return text
}

func (o *object) list(path string) []string {
	value := o.take(path)
	items, ok := spell(value)
	if !ok {
		o.mistake(path, value)
	}
	return items
}

// switchedOn takes a parameter with no value as true.
func (o *object) switchedOn(path string) bool {
	text, given := o.text(path)
	on, err := strconv.ParseBool(text)
	if text != "" && err != nil {
		o.mistake(path, text)
	}
	return on || given && text == ""
}

// isTrue reads a field of a body, where all that is not a word for no is yes.
func isTrue(text string) bool {
	return !slices.Contains([]string{"", "0", "n", "no", "f", "false", "off"}, strings.ToLower(text))
}

// choice returns the option for a field's truth, if the field is given and that is not empty.
func (o *object) choice(path, ifTrue, ifFalse string) []string {
	text, given := o.text(path)
	option, _ := either(ifTrue, ifFalse)(text)
	if !given || option == "" {
		return nil
	}
	return []string{option}
}

func spell(value any) (items []string, ok bool) {
	switch v := value.(type) {
	case nil:
		return nil, true
	case string, json.Number, bool:
		text := fmt.Sprint(v)
		return []string{text}, !strings.ContainsRune(text, 0)
	case []any:
		for _, item := range v {
			more, ok := spell(item)
			if !ok {
				return nil, false
			}
			items = append(items, more...)
		}
		return items, true
	}
	switch v := value.(map[string]any); {
	case v["type"] != nil && v["count"] != nil: // an amount of a resource
		name, _ := v["name"].(string)
		return []string{strings.TrimSuffix(fmt.Sprint(v["type"], "/", name), "/") + "=" + fmt.Sprint(v["count"])}, true
	case v["infinite"] == true:
		return []string{infinite}, true
	case v["set"] == false, len(v) == 0:
		return nil, true
	case v["number"] != nil:
		return spell(v["number"])
	}
	return nil, false
}

// objects returns those of a list, or the one that stands in its place.
func (o *object) objects(path string) (found []*object) {
	value := o.take(path)
	items, listed := value.([]any)
	if !listed && value != nil {
		items = []any{value}
	}
	for i, item := range items {
		fields, ok := item.(map[string]any)
		place := o.place + path + "/"
		if listed {
			place = fmt.Sprintf("%s%s[%d]/", o.place, path, i)
		}
		switch {
		case !ok:
			o.mistake(path, item)
		case o.place == "": // a command's document, of which any part may go unread
			found = append(found, &object{exchange: o.exchange, fields: fields})
		default:
			found = append(found, o.newObject(place, fields))
		}
	}
	return found
}

// ignore takes fields that need no action.
func (o *object) ignore(paths ...string) {
	for _, path := range paths {
		o.take(path)
	}
}

// ignoreZero takes those of the fields that hold a zero, which for them means that they are not set.
func (o *object) ignoreZero(paths ...string) {
	for _, path := range paths {
		if o.isZero(path) {
			o.take(path)
		}
	}
}

func (o *object) isZero(path string) bool {
	items, _ := spell(o.peek(path))
	return slices.Equal(items, []string{"0"})
}

// refuse fails the request if it asks anything of fields that Slurm has and sloop has not.
func (o *object) refuse(paths ...string) {
	for _, path := range paths {
		if !isBlank(o.take(path)) {
			o.lack("the field " + o.place + path)
		}
	}
}

// refuseRest is for a request that a dropped condition would widen.
func (o *object) refuseRest() { o.refuse(slices.Sorted(maps.Keys(o.fields))...) }

func isBlank(value any) bool {
	if items, ok := spell(value); ok {
		return slices.Contains([]string{"", "0", "false", infinite}, strings.Join(items, ""))
	}
	fields, nested := value.(map[string]any)
	return nested && !slices.ContainsFunc(slices.Collect(maps.Values(fields)), func(v any) bool { return !isBlank(v) })
}

// dropSame takes out all that old has too, so that a client can send back a whole document with one change.
func (o *object) dropSame(old *object) { dropSame(o.fields, old.fields) }

func dropSame(fields, old map[string]any) {
	for key, value := range fields {
		inner, nested := value.(map[string]any)
		oldInner, _ := old[key].(map[string]any)
		if _, number := spell(value); reflect.DeepEqual(value, old[key]) {
			delete(fields, key)
		} else if nested && !number {
			dropSame(inner, oldInner)
		}
	}
}

// replaceLists has each list of resources lift the old limits that it leaves out, which sacctmgr would keep.
func replaceLists(fields, old map[string]any) {
	for key, value := range fields {
		switch v := value.(type) {
		case map[string]any:
			oldInner, _ := old[key].(map[string]any)
			replaceLists(v, oldInner)
		case []any:
			fields[key] = append(v, clearings(v, old[key])...)
		}
	}
}

func clearings(list []any, old any) (cleared []any) {
	resource := func(item any) string {
		amount, _ := item.(map[string]any)
		kind, _ := amount["type"].(string)
		name, _ := amount["name"].(string)
		return strings.ToLower(strings.TrimSuffix(kind+"/"+name, "/"))
	}
	oldList, _ := old.([]any)
	for _, item := range oldList {
		name := resource(item)
		if name != "" && !slices.ContainsFunc(list, func(kept any) bool { return resource(kept) == name }) {
			cleared = append(cleared, name+"=-1")
		}
	}
	return cleared
}

func (x *exchange) warnOfUnread() {
	for _, o := range x.objects {
		x.warnOf(o.place, o.fields)
	}
}

func (x *exchange) warnOf(place string, fields map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		inner, nested := fields[key].(map[string]any)
		switch _, single := spell(fields[key]); {
		case nested && !single:
			x.warnOf(place+key+"/", inner)
		case !nested || len(inner) > 0:
			x.Warn(dump.Problem{Description: fmt.Sprintf("Ignoring unknown field %q", key), Source: place + key + "/"})
		}
	}
}

// field says how a command is told of one of a request's.
type field struct {
	path string
	// name is an option or a key, to which the value is joined by "=".
	name string
	// convert, which may be nil, respells the value.
	convert converter
}

type converter func(text string) (string, bool)

// arguments spells those of the fields that o gives. For something new, an empty value is none.
func (o *object) arguments(fields []field, isNew bool) (args []string) {
	for _, f := range fields {
		text, given := o.text(f.path)
		if !given || isNew && text == "" {
			continue
		}
		value, ok := text, true
		if f.convert != nil {
			value, ok = f.convert(text)
		}
		if !ok {
			o.mistake(f.path, text)
		}
		args = append(args, f.name+"="+value)
	}
	return args
}

// asDate takes seconds since 1970, or else a date as the commands do.
func asDate(text string) (string, bool) {
	seconds, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return text, true
	}
	if seconds >= unit.FirstUTS { // a date would be ambiguous in the hour that the clocks repeat
		return "uts" + text, true
	}
	return time.Unix(seconds, 0).Format("2006-01-02T15:04:05"), true
}

// asSeconds makes a duration, in which a bare number would be minutes.
func asSeconds(text string) (string, bool) {
	_, err := strconv.ParseUint(text, 10, 32)
	return "0:" + text, err == nil
}

// either converts a truth.
func either(ifTrue, ifFalse string) converter {
	return func(text string) (string, bool) {
		if isTrue(text) {
			return ifTrue, true
		}
		return ifFalse, true
	}
}

// asLimit is for sacctmgr, where -1 clears one.
func asLimit(text string) (string, bool) {
	if text == infinite {
		return "-1", true
	}
	return text, true
}

// renaming converts a list, in which the old of each pair stands for the new. Other words stay.
func renaming(pairs ...string) converter {
	return func(text string) (string, bool) {
		words := strings.Split(text, ",")
		for i, word := range words {
			if at := slices.IndexFunc(pairs, func(old string) bool { return strings.EqualFold(old, word) }); at >= 0 && at%2 == 0 {
				words[i] = pairs[at+1]
			}
		}
		return strings.Join(words, ","), true
	}
}

// flags returns what meanings, whose keys are in capitals, has for each word of a list, unless that is nothing. Any other word fails the request.
func (o *object) flags(path string, meanings map[string]string) (found []string) {
	for word := range strings.SplitSeq(o.word(path), ",") {
		switch meaning, known := meanings[strings.ToUpper(word)]; {
		case meaning != "":
			found = append(found, meaning)
		case !known && word != "":
			o.failWith(errFlag, fmt.Sprintf("%s%s has the flag %q, which sloop does not know or serve", o.place, path, word))
		}
	}
	return found
}
