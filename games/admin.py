"""The operator's view of the rooms. It shows no key and no card."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.admin.models import DELETION, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import URLPattern, path
from django.utils.timesince import timesince

from .codes import CODE_LENGTH, find_code
from .engine import stored
from .housekeeping import counted_time
from .housekeeping.cleanup import counted, delete_rows
from .housekeeping.overview import cleanup_report
from .limits import SIGN_INS
from .models import ROOM_DAYS, Connection, Party, Replay, Room, SaveSlot, StoredTable, Worker
from .models.tables import idle_for
from .pages.visitor import address_of
from .parties.deleting import delete_parties


class ThrottledSignIn(AdminAuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        address = address_of(self.request)
        if not SIGN_INS.take(address):
            raise ValidationError("Too many sign-in attempts. Try again in 15 minutes.")
        cleaned = super().clean()
        if self.user_cache:
            SIGN_INS.give_back(address)
        return cleaned


admin.site.login_form = ThrottledSignIn


def _expired_rooms() -> QuerySet[Room]:
    """By the date that the cleanup believes."""
    return Room.objects.expired(now=counted_time.believed())


def _count_expired_rooms() -> int:
    """One pass over the tables. A query on rooms would look each room's table up, which takes several times as long."""
    idle = StoredTable.objects.filter(idle_for(ROOM_DAYS, counted_time.believed()))
    return idle.filter(Exists(Room.objects.filter(pk=OuterRef("pk")))).count()


class ExpiredFilter(admin.SimpleListFilter):
    title = "expiry"
    parameter_name = "expired"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("yes", "Expired")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset & _expired_rooms() if self.value() == "yes" else queryset


class ByCode(admin.ModelAdmin):  # type: ignore[type-arg]
    """Found by its code or its link, and never added or edited."""

    ordering = ["-last_active"]
    search_fields = ["code"]
    search_help_text = "A code, or its link."
    show_full_result_count = False

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        code = find_code(search_term)
        if code and len(code) == CODE_LENGTH:
            return queryset.filter(pk=code), False  # by the index, where a part of a code needs a scan
        return super().get_search_results(request, queryset, code or search_term)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(Room)
class RoomAdmin(ByCode):
    list_display = fields = readonly_fields = (
        "code",
        "kind",
        "age",
        "last_activity",
        "phase",
        "seats_taken",
        "connected",
    )
    ordering = ["-created_at"]  # Every move writes the last activity, so that has no index.
    list_filter = [ExpiredFilter]
    actions = ["delete_selected"]

    def view_on_site(self, room: Room) -> str:
        """An operator who looks must not take the guest's seat."""
        return f"{room.get_absolute_url()}?watch=1"

    @admin.display(ordering="-created_at")
    def age(self, room: Room) -> str:
        return timesince(room.created_at)

    @admin.display(ordering="last_active", description="Last activity, UTC")
    def last_activity(self, room: Room) -> str:
        return f"{room.last_active:%Y-%m-%d %H:%M}"

    def phase(self, room: Room) -> str:
        try:
            table = stored.load(room.state)
        except stored.NewerFormat:
            return "in a newer format"
        return "damaged" if table is None or table.damaged else table.phase.value

    def seats_taken(self, room: Room) -> str:
        return f"{len(room.seats.all())} of 2"

    def connected(self, room: Room) -> str:
        seats = [connection.seat for connection in room.connections.all()]
        present = [f"Player {seat + 1}" for seat in (0, 1) if seat in seats]
        if watchers := seats.count(None):
            present.append(f"{watchers} watcher{pluralize(watchers)}")
        return ", ".join(present) or "nobody"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        return Room.objects.prefetch_related("seats", Prefetch("connections", Connection.objects.live()))

    @admin.action(permissions=["delete"], description="Delete selected rooms")
    def delete_selected(self, request: HttpRequest, rooms: QuerySet[Room]) -> HttpResponse | None:
        """Django's own names every room in its form, which no limit on a form's size could allow."""
        if request.POST.get("post"):
            self._delete(request, rooms.prefetch_related(None), "room")
            return None
        fields = [
            (name, value) for name, values in request.POST.lists() for value in values if name != "csrfmiddlewaretoken"
        ]
        in_use = Connection.objects.live().filter(table__in=rooms.values("pk")).values("table").distinct().count()
        return self._ask(request, "Delete selected rooms", rooms.count(), fields=fields, in_use=in_use)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [f"Room {room.code}, connected: {self.connected(room)}" for room in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Room) -> None:
        delete_rows(Room.objects.filter(pk=obj.pk))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        live = Connection.objects.live().exclude(table=None)
        totals = {
            "Rooms": Room.objects.count(),
            "Expired": _count_expired_rooms(),
            "Tables in use": live.values("table").distinct().count(),
            "Players": live.filter(seat__isnull=False).count(),
            "Watchers": live.filter(seat=None).count(),
            "Save slots": SaveSlot.objects.count(),
            "Parties": Party.objects.count(),
            "Replays": Replay.objects.count(),
            "Workers": Worker.objects.live().count(),
        }
        context = {"totals": totals, "cleanup": cleanup_report(), "may_delete": self.has_delete_permission(request)}
        return super().changelist_view(request, context)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.delete_expired)
        return [path("delete-expired/", view, name="games_room_delete_expired"), *super().get_urls()]

    def delete_expired(self, request: HttpRequest) -> HttpResponse:
        if not self.has_delete_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            self._delete(request, _expired_rooms(), "expired room")
            return redirect("admin:games_room_changelist")
        return self._ask(request, "Delete expired rooms", _count_expired_rooms(), days=ROOM_DAYS)

    def _ask(self, request: HttpRequest, title: str, count: int, **more: object) -> HttpResponse:
        context = self.admin_site.each_context(request) | {"title": title, "count": count, **more}
        return render(request, "admin/games/room/delete_many.html", context)

    def _delete(self, request: HttpRequest, rooms: QuerySet[Room], name: str) -> None:
        deleted = counted(delete_rows(rooms), name)
        kind = ContentType.objects.get_for_model(Room)
        LogEntry.objects.create(user_id=request.user.pk, content_type=kind, object_repr=deleted, action_flag=DELETION)  # type: ignore[misc]
        self.message_user(request, f"Deleted {deleted}.")


@admin.register(Party)
class PartyAdmin(ByCode):
    list_display = ("code", "last_active", "people", "stage", "finished")
    fields = readonly_fields = (*list_display, "names")
    search_fields = ["code", "=join_code"]

    def people(self, party: Party) -> int:
        return sum(not member.removed for member in party.members.all())

    def names(self, party: Party) -> str:
        return ", ".join(member.name for member in party.members.all())

    def get_queryset(self, request: HttpRequest) -> QuerySet[Party]:
        return Party.objects.prefetch_related("members")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [f"Party {party.code}, with its people's names and its matches" for party in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Party) -> None:
        self.delete_queryset(request, Party.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Party]) -> None:
        delete_parties(queryset)
