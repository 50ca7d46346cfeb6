package wire

import (
	"reflect"
	"testing"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/codec"
)

// fill gives every field under v a value of its own.
func fill(v reflect.Value, n *int) {
	*n = *n%100 + 1
	switch {
	case !v.CanSet():
	case v.CanInt():
		v.SetInt(int64(*n))
	case v.CanUint():
		v.SetUint(uint64(*n))
	case v.CanFloat():
		v.SetFloat(float64(*n))
	case v.Kind() == reflect.String:
		v.SetString(job.ID(*n).String())
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), n)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), n)
	case v.Kind() == reflect.Map:
		key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, n)
		fill(element, n)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, element)
	default:
		for i := range v.NumField() {
			fill(v.Field(i), n)
		}
	}
}

func survives[T any](t *testing.T) {
	var want, got T
	fill(reflect.ValueOf(&want).Elem(), new(int))
	if err := codec.Decode(codec.Append(nil, &want), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("a %T does not survive: %v", want, err)
	}
}

func callSurvives[Request, Reply any](t *testing.T, _ Call[Request, Reply]) {
	survives[Request](t)
	survives[Reply](t)
}

func streamSurvives[Request, Row any](t *testing.T, _ Stream[Request, Row]) {
	survives[Request](t)
	survives[Row](t)
}

func textSurvives[Request any](t *testing.T, _ Text[Request]) { survives[Request](t) }

// A field is lost where it has the name of one in an embedded struct, or is no plain data.
func TestEveryFieldOfEveryMessageSurvives(t *testing.T) {
	callSurvives(t, Submit)
	callSurvives(t, Await)
	callSurvives(t, Act)
	callSurvives(t, Update)
	callSurvives(t, Cluster)
	callSurvives(t, Administer)
	callSurvives(t, Accounts)
	callSurvives(t, Watch)
	callSurvives(t, Why)
	streamSurvives(t, Jobs)
	streamSurvives(t, History)
	streamSurvives(t, Shares)
	streamSurvives(t, Priorities)
	textSurvives(t, Listing)
	textSurvives(t, Accounting)
	for _, check := range []func(*testing.T){
		survives[Header], survives[Order], survives[Report], survives[Visit], survives[Description],
		survives[StepEvent], survives[StepOrder], survives[Measurement], survives[cluster.Overlay],
	} {
		check(t)
	}
}
