import { type Cover, CURRENCY_DECIMALS, type Money } from "@/bindings";

/** The window speaks English, and a webview's own locale can be one that Intl refuses. */
export const LOCALE = "en-GB";

const numbers = new Intl.NumberFormat(LOCALE);
const currencies = new Map<string, Intl.NumberFormat>();

export function count(value: number): string {
  return numbers.format(value);
}

/** `1 case`, `1,200 cases` */
export function plural(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

/** Intl rounds some currencies to whole units, so the decimals come from the core. */
function decimals(currency: string): number {
  return (CURRENCY_DECIMALS as Record<string, number>)[currency] ?? 2;
}

export function money({ cents, currency }: Money): string {
  const digits = decimals(currency);
  const format =
    currencies.get(currency) ??
    new Intl.NumberFormat(LOCALE, { style: "currency", currency, minimumFractionDigits: digits });
  currencies.set(currency, format);
  return format.format(cents / 10 ** digits);
}

/** Currencies are never added to each other. */
export function totals(amounts: Money[]): string {
  return amounts.length === 0 ? "–" : amounts.map(money).join(" + ");
}

function calendar(timeZone: string) {
  const format = (options: Intl.DateTimeFormatOptions) =>
    new Intl.DateTimeFormat(LOCALE, { timeZone, ...options });
  const day = { day: "numeric", month: "short", year: "numeric" } as const;
  const time = { hour: "2-digit", minute: "2-digit" } as const;
  return {
    timeZone,
    day: format(day),
    time: format(time),
    moment: format({ ...day, ...time }),
    long: format({ month: "long", year: "numeric" }),
    short: format({ month: "short" }),
  };
}

const utc = calendar("UTC");
let local = utc;

/** Times are shown in the store's time zone, so that everyone on a team reads the same day. */
export function showTimesIn(zone: string): void {
  if (zone !== local.timeZone) local = calendar(zone);
}

/** Takes an instant, or a plain date, which is the same day in every zone. */
export function day(at: string): string {
  return (at.length === 10 ? utc : local).day.format(new Date(at));
}

/** `1 Jan – 31 Mar 2027` */
export function days({ from, to }: Cover): string {
  const sameYear = from.slice(0, 4) === to.slice(0, 4);
  return from === to ? day(to) : `${sameYear ? day(from).slice(0, -5) : day(from)} – ${day(to)}`;
}

export function time(at: string): string {
  return local.time.format(new Date(at));
}

export function moment(at: string): string {
  return local.moment.format(new Date(at));
}

/** `2027-01` as `January 2027` or `Jan`. */
export function month(period: string, length: "long" | "short" = "long"): string {
  return utc[length].format(new Date(`${period}-01`));
}

/** The periods from some months before one to some after it, each with its name. */
export function months(period: string, before: number, after: number): [string, string][] {
  return Array.from({ length: before + after + 1 }, (_, index) => {
    const first = new Date(`${period}-01`);
    first.setUTCMonth(first.getUTCMonth() + index - before);
    const other = first.toISOString().slice(0, 7);
    return [other, month(other)];
  });
}

/** How far apart two instants are, in the largest unit that fits. */
export function span(from: string, to: string): string {
  const minutes = Math.floor(Math.abs(Date.parse(to) - Date.parse(from)) / 60_000);
  if (minutes < 60) return `${Math.max(minutes, 1)} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : plural(Math.floor(minutes / (24 * 60)), "day");
}

/** `3 h ago`, `in 2 days` */
export function relative(at: string, now: string): string {
  const ahead = Date.parse(at) - Date.parse(now);
  if (Math.abs(ahead) < 60_000) return "just now";
  return ahead > 0 ? `in ${span(now, at)}` : `${span(at, now)} ago`;
}

/** A code such as `in_force` as `In force`. */
export function words(code: string): string {
  return capital(code.replaceAll(/[_-]/g, " "));
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The core words its messages to follow a code, and the window shows them alone. */
export function sentence(text: string): string {
  return (/^[a-z]+[ :]/.test(text) ? capital(text) : text) + (/[.?!]$/.test(text) ? "" : ".");
}
