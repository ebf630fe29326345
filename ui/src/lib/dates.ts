import { parseDate } from "@internationalized/date";

const DAY_FIRST = /^(?<day>\d{1,2})[./ -]+(?<month>\d{1,2})[./ -]+(?<year>\d+)$/;
const DIGITS_ONLY = /^(?<day>\d\d)(?<month>\d\d)(?<year>\d+)$/;
const YEAR_FIRST = /^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)$/;

/** Reads a typed date as `2027-01-31`. Nothing is guessed: what is not a whole date is empty, with its fault. */
export function readDate(typed: string): { date: string; fault?: string } {
  const text = typed.trim();
  if (!text) return { date: "" };
  const parts = (YEAR_FIRST.exec(text) ?? DAY_FIRST.exec(text) ?? DIGITS_ONLY.exec(text))?.groups;
  if (!parts) return { date: "", fault: "Give day, month and year, as in 31/01/2027." };
  const { day = "", month = "", year = "" } = parts;
  if (!/^[1-9]\d{3}$/.test(year)) return { date: "", fault: "Give the year with four digits." };
  try {
    return { date: parseDate(`${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`).toString() };
  } catch {
    return { date: "", fault: "There is no such day. The day comes before the month." };
  }
}

/** `2027-01-31` as it is typed: `31/01/2027`. */
export function asTyped(date: string): string {
  return date.split("-").reverse().join("/");
}
