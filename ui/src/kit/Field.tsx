import { ChevronDown } from "lucide-react";
import { type ReactNode, useId } from "react";
import * as Aria from "react-aria-components";
import { asTyped, readDate } from "@/lib/dates";
import { useDraft } from "@/lib/draft";

export type Bound<T> = { value: T; onChange: (value: T) => void };

export type Binder<T> = <K extends keyof T>(name: K) => Bound<T[K]>;

export function focusFirstField(within: HTMLElement | null): void {
  within?.querySelector<HTMLElement>("input:not([hidden], [tabindex='-1']), textarea, select")?.focus();
}

/** A form's values, a binding to spread on each field (`<TextField {...field("reason")} />`), and a reset. */
export function useFields<T extends object>(initial: T): [T, Binder<T>, () => void] {
  const [values, setValues] = useDraft(Object.keys(initial).join(), initial);
  return [
    values,
    (name) => ({ value: values[name], onChange: (value) => setValues((old) => ({ ...old, [name]: value })) }),
    () => setValues(() => initial),
  ];
}

export type Labelled = { label: string; hint?: ReactNode; autoFocus?: boolean; required?: boolean };

const STACK = "flex min-w-0 flex-col gap-1";
const LABEL = "font-medium text-xs";

function Help({ hint }: { hint: ReactNode }) {
  return (
    <>
      {hint && (
        <Aria.Text slot="description" className="text-soft text-xs">
          {hint}
        </Aria.Text>
      )}
      <Aria.FieldError className="text-bad text-xs">
        {({ validationDetails, validationErrors }) =>
          validationDetails.valueMissing ? "This is needed." : validationErrors.join(" ")
        }
      </Aria.FieldError>
    </>
  );
}

type TextProps = Labelled &
  Bound<string> & {
    placeholder?: string;
    secret?: boolean;
    lines?: number;
    beside?: ReactNode;
    onBlur?: () => void;
    /** Says what is wrong with the text, which keeps its form from being sent. */
    validate?: (text: string) => string | undefined;
  };

export function TextField({
  label,
  hint,
  required,
  placeholder,
  secret,
  lines,
  beside,
  ...field
}: TextProps) {
  return (
    <Aria.TextField
      {...field}
      isRequired={required}
      type={secret ? "password" : "text"}
      autoComplete="off"
      className={STACK}
    >
      <Aria.Label className={LABEL}>{label}</Aria.Label>
      <div className="flex min-w-26 gap-2">
        {lines ? (
          <Aria.TextArea
            rows={lines}
            placeholder={placeholder}
            className="control h-auto grow resize-none py-1.5"
          />
        ) : (
          <Aria.Input
            placeholder={placeholder}
            spellCheck={false}
            className="control w-0 grow invalid:shadow-none"
          />
        )}
        {beside}
      </div>
      <Help hint={hint} />
    </Aria.TextField>
  );
}

/** Holds a date as `2027-01-31`, or nothing as an empty string. Its form is not sent while it holds other text. */
export function DateField({ value, onChange, ...field }: Labelled & Bound<string>) {
  const [typed, setTyped] = useDraft(field.label, asTyped(value));
  const type = (text: string) => {
    setTyped(() => text);
    onChange(readDate(text).date);
  };
  return (
    <TextField
      {...field}
      placeholder="dd/mm/yyyy"
      value={readDate(typed).date === value ? typed : asTyped(value)}
      onChange={type}
      validate={(text) => readDate(text).fault}
    />
  );
}

type Options<T> = { options: readonly (readonly [value: T, label: string, hint?: string])[] };

/** With `bare`, the label is for screen readers only, as in a row of filters. */
export function Select<T extends string>(props: Labelled & Bound<T> & Options<T> & { bare?: boolean }) {
  const id = useId();
  return (
    <div className={STACK}>
      <label htmlFor={id} className={props.bare ? "sr-only" : LABEL}>
        {props.label}
      </label>
      <div className="relative flex items-center">
        <select
          id={id}
          value={props.value}
          onChange={(event) => props.onChange(event.target.value as T)}
          className="control w-full appearance-none truncate pr-7"
        >
          {props.options.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <ChevronDown aria-hidden className="pointer-events-none absolute right-2 text-soft" />
      </div>
      {props.hint && <p className="text-soft text-xs">{props.hint}</p>}
    </div>
  );
}

/** A few options, each of which needs explaining. */
export function Choice<T extends string>({ label, options, ...field }: Labelled & Bound<T> & Options<T>) {
  const name = useId();
  return (
    <fieldset className="flex flex-col gap-1.5">
      <legend className={`${LABEL} mb-1`}>{label}</legend>
      {options.map(([value, title, hint]) => (
        <label
          key={value}
          className="flex gap-2.5 rounded-md border px-3 py-2 has-checked:border-brand has-checked:bg-chosen"
        >
          <input
            type="radio"
            name={name}
            required={field.required}
            checked={field.value === value}
            onChange={() => field.onChange(value)}
            className="mt-0.75 size-3.5 shrink-0 accent-brand"
          />
          <span>
            <span className="block font-medium">{title}</span>
            <span className="text-soft text-xs">{hint}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}

export function Checkbox({ label, hint, required, value, onChange }: Labelled & Bound<boolean>) {
  return (
    <label className="flex gap-2.5">
      <input
        type="checkbox"
        required={required}
        checked={value}
        onChange={(event) => onChange(event.target.checked)}
        className="mt-0.75 size-3.5 shrink-0 accent-brand"
      />
      <span>
        <span className="block">{label}</span>
        {hint && <span className="text-soft text-xs">{hint}</span>}
      </span>
    </label>
  );
}

/** Options side by side, of which one is always on: a view, a role, a theme. */
export function Segments<T extends string>({
  label,
  options,
  value,
  onChange,
}: { label: string } & Bound<T> & Options<T>) {
  return (
    <fieldset aria-label={label} className="inline-flex w-fit shrink-0 gap-0.5 rounded-md bg-ink/6 p-0.5">
      {options.map(([option, title, hint]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="h-6 whitespace-nowrap rounded px-2.5 font-medium text-soft text-xs hover:text-ink aria-pressed:bg-raised aria-pressed:text-ink aria-pressed:shadow-xs"
        >
          {title}
          {hint && <span className="ml-0.5 font-normal tabular-nums"> {hint}</span>}
        </button>
      ))}
    </fieldset>
  );
}
