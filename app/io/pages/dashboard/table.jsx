import {
  createExpandedRowModel, createFilteredRowModel, createSortedRowModel, columnFilteringFeature,
  functionalUpdate, globalFilteringFeature, rowExpandingFeature, rowPaginationFeature, rowSortingFeature,
  sortFn_alphanumeric, sortFn_basic, sortFn_text, tableFeatures, useTable,
} from "@tanstack/preact-table";
import {useMemo} from "preact/hooks";
import {go, useAddress} from "./address.jsx";

const features = tableFeatures({
  columnFilteringFeature, globalFilteringFeature, rowExpandingFeature, rowPaginationFeature, rowSortingFeature,
  filteredRowModel: createFilteredRowModel(),
  sortedRowModel: createSortedRowModel(),
  expandedRowModel: createExpandedRowModel(),
  sortFns: {alphanumeric: sortFn_alphanumeric, basic: sortFn_basic, text: sortFn_text},
});

// A table's order is in the parameter NAMEsort, such as "-age", and its page in NAMEpage, from 1.
export function tableChoice(address, name) {
  const sort = address[`${name}sort`] ?? "";
  return {sort: sort.replace(/^-/, ""), descends: sort.startsWith("-"), page: Math.max(Number.parseInt(address[`${name}page`], 10) || 0, 0)};
}

function Heading({header: {column}}) {
  const order = column.getIsSorted();
  const {header, meta} = column.columnDef;
  return (
    <th class={meta?.class} aria-sort={order ? `${order}ending` : undefined}>
      {column.getCanSort()
        ? <button type="button" onClick={() => column.toggleSorting()}>{header}<span aria-hidden="true">{{asc: " ▲", desc: " ▼"}[order]}</span></button>
        : header}
    </th>
  );
}

// The buttons are never disabled, because that would take the focus from them.
function Pager({name, pageIndex, pageSize, total}) {
  const last = Math.ceil(total / pageSize) - 1;
  const button = (label, index) => {
    const exists = index >= 0 && index <= last;
    return <button type="button" aria-disabled={!exists} onClick={() => exists && go({[`${name}page`]: index + 1})}>{label}</button>;
  };
  return (
    <div class="controls pager">
      {button("Previous", pageIndex - 1)}{button("Next", pageIndex + 1)}
      <span class="faint">{pageIndex * pageSize + 1} to {Math.min((pageIndex + 1) * pageSize, total)} of {total}</span>
    </div>
  );
}

// With `served`, the server has sorted the rows and cut out one page. Otherwise `data` has all rows, and the page
// is by default the one with the row that `isChosen`.
export function Table({name, label, data, columns, pageSize = 25, served, isChosen, empty, state, ...options}) {
  const {sort, descends, page} = tableChoice(useAddress(), name);
  const sorting = useMemo(() => (columns.some(({id}) => id === sort) ? [{id: sort, desc: descends}] : []), [sort, descends, columns]);
  const table = useTable({
    features, data, columns, manualSorting: Boolean(served), manualPagination: true, autoResetAll: false,
    paginateExpandedRows: true, enableMultiSort: false, state: {sorting, ...state},
    onSortingChange: (update) => {
      const [next] = functionalUpdate(update, sorting);
      go({[`${name}sort`]: next && `${next.desc ? "-" : ""}${next.id}`, [`${name}page`]: 1});
    },
    ...options,
  });
  const all = table.getRowModel().rows;
  const total = served?.total ?? all.length;
  const wanted = page ? page - 1 : Math.floor(Math.max(all.findIndex((row) => isChosen?.(row.original)), 0) / pageSize);
  const pageIndex = served ? Math.floor(served.offset / pageSize) : Math.max(Math.min(wanted, Math.ceil(total / pageSize) - 1), 0);
  const rows = served ? all : all.slice(pageIndex * pageSize, (pageIndex + 1) * pageSize);
  if (total === 0) return <p class="faint">{empty}</p>;
  return (
    <>
      {total > pageSize && <Pager {...{name, pageIndex, pageSize, total}} />}
      <table aria-label={label}>
        <thead><tr>{table.getHeaderGroups()[0].headers.map((header) => <Heading key={header.id} header={header} />)}</tr></thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.id} class={isChosen?.(row.original) ? "chosen" : ""}>
              {row.getAllCells().map((cell) => <td key={cell.id} class={cell.column.columnDef.meta?.class}>{cell.column.columnDef.cell(row.original, row)}</td>)}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

// `value` is what it sorts by, if it does, and `cell` draws a row's item. The class "wide" hides it on a phone.
export const column = (id, header, value, {cell = value, class: classes, ...options} = {}) =>
  ({id, header, accessorFn: value ?? undefined, enableSorting: Boolean(value), cell: (item, row) => cell(item, row), meta: {class: classes}, ...options});
