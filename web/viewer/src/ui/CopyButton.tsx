import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { copyText } from "./copyText";
import { Failure } from "./Failure";

const CONFIRM_MS = 2000;

interface Props {
  text: string | (() => string | Promise<string>);
  className?: string;
  children?: ReactNode;
}

export function CopyButton({ text, className = "button", children = "Copy" }: Props): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const [error, setError] = useState<unknown>();

  useEffect(() => {
    if (!isCopied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function copy(): Promise<void> {
    setError(undefined);
    await copyText(typeof text === "string" ? text : await text());
    setCopied(true);
  }

  return (
    <>
      <button type="button" className={className} onClick={() => copy().catch(setError)}>
        {isCopied ? <Check /> : <Copy />}
        {children}
      </button>
      <span aria-live="polite" className="visually-hidden">
        {isCopied && "Copied"}
      </span>
      <Failure error={error} />
    </>
  );
}
