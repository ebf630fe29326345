import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, Tooltip, TooltipTrigger } from "react-aria-components";

const LOOKS = {
  plain: "border border-edge bg-raised hover:bg-hover",
  primary: "bg-brand text-on-brand hover:opacity-90",
  danger: "bg-bad text-page hover:opacity-90",
  quiet: "text-soft hover:bg-hover hover:text-ink",
};

type Props = {
  children?: ReactNode;
  onPress?: () => void;
  look?: keyof typeof LOOKS;
  icon?: LucideIcon;
  /** The name of a button that shows only an icon. */
  label?: string;
  shortcut?: string;
  /** Why it cannot be used now. The button stays within reach of the keyboard, so that it can say so. */
  whyNot?: string | false | null;
  submits?: boolean;
  busy?: boolean;
  small?: boolean;
  autoFocus?: boolean;
};

export function Button({ children, look = "plain", icon: Icon, label, whyNot, small, ...props }: Props) {
  const size = children ? (small ? "h-6 px-2 text-xs" : "h-8 px-3") : small ? "size-6" : "size-8";
  const button = (
    <AriaButton
      type={props.submits && !whyNot ? "submit" : "button"}
      aria-label={label}
      aria-disabled={!!whyNot || props.busy || undefined}
      autoFocus={props.autoFocus}
      onPress={whyNot || props.busy ? undefined : props.onPress}
      className={`inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium aria-disabled:cursor-not-allowed aria-disabled:opacity-50 ${size} ${LOOKS[look]}`}
    >
      {Icon && <Icon aria-hidden />}
      {children}
      {props.shortcut && <Keys keys={props.shortcut} />}
    </AriaButton>
  );
  return (
    <TooltipTrigger delay={whyNot ? 100 : 500} isDisabled={!whyNot && !label} shouldCloseOnPress={!whyNot}>
      {button}
      <Tooltip offset={6} className="max-w-72 rounded-md bg-ink px-2 py-1 text-page text-xs">
        {whyNot || label}
      </Tooltip>
    </TooltipTrigger>
  );
}

const KEY_NAMES: Record<string, string> = { ArrowDown: "↓", ArrowUp: "↑", Escape: "Esc" };

export function Keys({ keys }: { keys: string }) {
  return (
    <span aria-hidden className="inline-flex gap-0.5">
      {keys.split(/[ +]/).map((key) => (
        <kbd
          key={key}
          data-key={KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key)}
          className="min-w-4.5 rounded border border-current/25 px-1 text-center font-normal font-sans text-[11px] leading-4 before:content-[attr(data-key)]"
        />
      ))}
    </span>
  );
}

/** Text that leads somewhere. */
export function Link({ children, onPress }: { children: ReactNode; onPress: () => void }) {
  return (
    <button type="button" className="link text-left" onClick={onPress}>
      {children}
    </button>
  );
}
