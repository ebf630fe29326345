import { X } from "lucide-react";
import { Fragment, type ReactNode, useEffect, useRef } from "react";
import * as Aria from "react-aria-components";
import { store } from "@/lib/store";
import { Button } from "./Button";
import { focusFirstField } from "./Field";

let opened = 0;
const shown = store<{ id: number; dialog: ReactNode } | null>(null);

/** One dialog at a time: opening another replaces it. */
export function openDialog(dialog: ReactNode): void {
  shown.set({ id: opened++, dialog });
}

export function closeDialog(): void {
  shown.set(null);
}

export function Dialogs() {
  const open = shown.use();
  return open && <Fragment key={open.id}>{open.dialog}</Fragment>;
}

type OverlayProps = {
  label: string;
  wide?: boolean;
  /** A click outside closes it. That is for dialogs with nothing typed to lose. */
  casual?: boolean;
  onClose?: () => void;
  children: ReactNode;
};

export function Overlay({ label, wide, casual, onClose = closeDialog, children }: OverlayProps) {
  return (
    <Aria.ModalOverlay
      isOpen
      isDismissable={casual}
      onOpenChange={onClose}
      className="fixed inset-0 z-20 flex items-start justify-center bg-veil px-6 pt-[9vh]"
    >
      <Aria.Modal className={`floating ${wide ? "w-180" : "w-120"}`}>
        <Aria.Dialog aria-label={label} className="relative flex max-h-[85vh] flex-col outline-none">
          {children}
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  );
}

type DialogProps = Omit<OverlayProps, "label"> & {
  title: string;
  /** The first field gets the focus when the dialog opens, and again whenever this changes. */
  step?: string;
};

export function Dialog({ title, step, children, ...overlay }: DialogProps) {
  return (
    <Overlay label={title} {...overlay}>
      <h2 className="wrap-anywhere pt-4 pr-12 pb-2 pl-5 font-semibold text-base">{title}</h2>
      <Body key={step}>{children}</Body>
      <div className="absolute top-3 right-3">
        <Button look="quiet" icon={X} label="Close" onPress={overlay.onClose ?? closeDialog} />
      </div>
    </Overlay>
  );
}

function Body({ children }: { children: ReactNode }) {
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!body.current?.contains(document.activeElement)) focusFirstField(body.current);
  }, []);
  return (
    <div ref={body} className="flex flex-col gap-3 overflow-y-auto px-5 pt-1 pb-5">
      {children}
    </div>
  );
}

/** What came of something, to be read before it is put away. */
export function Outcome({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Dialog title={title}>
      {children}
      <div className="flex justify-end">
        <Button look="primary" autoFocus onPress={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
