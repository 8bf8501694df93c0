import "./FilterForm.css";
import { Search } from "lucide-react";
import type { ReactNode } from "react";
import type { Filters } from "./useFilters";

interface Props {
  filters: Pick<Filters<string>, "submit" | "clear" | "isActive" | "hasLostSubject">;
  children: ReactNode;
  /** Goes below the first row. */
  more?: ReactNode;
}

export function FilterForm({ filters, children, more }: Props): ReactNode {
  return (
    <form role="search" className="filter-form" onSubmit={filters.submit}>
      <div className="row">
        {children}
        <button className="button">
          <Search />
          Search
        </button>
        {filters.isActive && (
          <button type="button" className="button quiet" onClick={filters.clear}>
            Clear filters
          </button>
        )}
      </div>
      {more}
      {filters.hasLostSubject && (
        <p role="alert" className="notice warning">
          An address does not keep a subject's ID. Enter it again, or clear the filters.
        </p>
      )}
    </form>
  );
}
