import { type CSSProperties, type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import "./Popup.css";

interface Props {
  label: string;
  /** Takes the focus back. */
  opener: HTMLElement;
  onClose: () => void;
  className: string;
  style?: CSSProperties;
  children: ReactNode;
}

/** Takes the focus, and closes on Escape or when the pointer or the focus goes elsewhere. */
export function Popup({ label, opener, onClose, className, style, children }: Props): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const closeUnlessWithin = useEffectEvent(({ target }: Event) => {
    if (![element.current, opener].some((it) => it?.contains(target as Node))) onClose();
  });
  useEffect(() => {
    const listening = new AbortController();
    element.current?.focus({ preventScroll: true });
    for (const name of ["pointerdown", "focusin"]) {
      document.addEventListener(name, (event) => closeUnlessWithin(event), { signal: listening.signal });
    }
    return () => {
      listening.abort();
      if (document.activeElement === document.body) opener.focus({ preventScroll: true });
    };
  }, [opener]);
  return (
    <div
      ref={element}
      role="dialog"
      aria-label={label}
      tabIndex={-1}
      className={`player-popup card ${className}`}
      style={style}
      onKeyDown={(event) => event.key === "Escape" && onClose()}
    >
      {children}
    </div>
  );
}
